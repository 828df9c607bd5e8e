#include "init/bounds.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "text/text.hpp"

namespace cuimg {
namespace {

using Numbers = std::array<std::uint64_t, 3>;

Numbers numbers_of(const std::string& version, std::size_t count = Numbers{}.size()) {
  Numbers numbers{};
  const auto parts = text::split(version, ".");
  for (std::size_t at = 0; at < std::min({parts.size(), numbers.size(), count}); ++at) {
    numbers.at(at) = text::to_number(parts[at]).value_or(0);
  }
  return numbers;
}

bool holds(const std::string& version, const std::string& bound) {
  static const RE2 clause{R"(\s*([<>]|[<>=!~]=)\s*(\d+(?:\.\d+)*)(\.\*)?(?:\+\w+)?\s*)"};
  std::string relation;
  std::string edge;
  std::string wildcard;
  if (!RE2::FullMatch(bound, clause, &relation, &edge, &wildcard)) {
    return true;
  }
  const auto length = text::split(edge, ".").size();
  const auto order = (wildcard.empty() ? numbers_of(version) : numbers_of(version, length)) <=> numbers_of(edge);
  if (relation == "~=") {
    return order >= 0 && numbers_of(version, length - 1) == numbers_of(edge, length - 1);
  }
  if (relation == "!=") {
    return order != 0;
  }
  return order == 0 ? relation.ends_with('=') : relation.starts_with(order < 0 ? '<' : '>');
}

}  // namespace

bool is_within(const std::string& version, const std::string& bounds) {
  return std::ranges::all_of(text::split(bounds, ","), [&](const std::string& bound) { return holds(version, bound); });
}

}  // namespace cuimg
