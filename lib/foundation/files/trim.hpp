#pragma once

#include <cstdint>
#include <ctime>
#include <vector>

#include "foundation/files/files.hpp"

namespace cuimg {

struct CacheEntry {
  fs::path path;
  std::time_t used = 0;
  std::uint64_t size = 0;
};

// The least recently used, without which the others are within `limit` bytes. Those used in the last day are never
// among them, since a running build or the next cell of a matrix may need them.
[[nodiscard]] std::vector<fs::path> beyond_limit(std::vector<CacheEntry> entries, std::uint64_t limit);

// 0 for what is gone, as a running build may remove files.
[[nodiscard]] std::time_t time_of_change(const fs::path& path);
[[nodiscard]] std::uint64_t size_of_tree(const fs::path& folder);

}  // namespace cuimg
