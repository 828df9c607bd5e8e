// Defines the part of fmt's shared library that formats a time. It is not optimised, so that no function is left out.
#define FMT_HEADER_ONLY
#include <fmt/chrono.h>

namespace {

[[gnu::used]] std::string year_of(const std::tm& time) { return fmt::format("{:%Y}", time); }

}  // namespace
