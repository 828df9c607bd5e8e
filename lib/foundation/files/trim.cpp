#include "foundation/files/trim.hpp"

#include <sys/stat.h>

#include <algorithm>

namespace cuimg {

std::vector<fs::path> beyond_limit(std::vector<CacheEntry> entries, std::uint64_t limit) {
  const auto yesterday = std::time(nullptr) - std::time_t{24} * 60 * 60;
  std::ranges::sort(entries, std::greater{}, &CacheEntry::used);
  std::vector<fs::path> beyond;
  std::uint64_t total = 0;
  for (const auto& entry : entries) {
    total += entry.size;
    if (total > limit && entry.used < yesterday) {
      beyond.push_back(entry.path);
    }
  }
  return beyond;
}

std::time_t time_of_change(const fs::path& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 ? status.st_mtime : 0;
}

std::uint64_t size_of_tree(const fs::path& folder) {
  std::uint64_t total = 0;
  std::error_code gone;
  for (fs::recursive_directory_iterator entry{folder, gone}; !gone && entry != end(entry); entry.increment(gone)) {
    std::error_code no_file;
    const auto size = entry->file_size(no_file);
    total += no_file || entry->is_symlink() ? 0 : size;
  }
  return total;
}

}  // namespace cuimg
