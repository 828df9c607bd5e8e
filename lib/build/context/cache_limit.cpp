#include "build/context/cache_limit.hpp"

#include <fmt/core.h>

#include "foundation/process/process.hpp"
#include "foundation/report/bad_usage.hpp"
#include "foundation/text/size.hpp"
#include "launcher/objcache/store.hpp"

namespace cuimg {
namespace {

std::uint64_t limit_from(const char* variable, std::uint64_t usual = default_cache_limit) {
  const auto wanted = env_var(variable);
  const auto limit = wanted ? text::to_size(*wanted) : usual;
  if (!limit) {
    throw bad_usage(fmt::format("{} is '{}', which is no size", variable, *wanted),
                    "write a size with its unit, such as 40GiB");
  }
  return *limit;
}

}  // namespace

std::uint64_t compile_cache_limit() { return limit_from("CUIMG_CACHE_LIMIT"); }

std::uint64_t store_limit() { return limit_from("CUIMG_STORE_LIMIT"); }

std::uint64_t image_limit() { return limit_from("CUIMG_IMAGE_LIMIT", 2 * default_cache_limit); }

}  // namespace cuimg
