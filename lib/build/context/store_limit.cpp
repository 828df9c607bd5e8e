#include "build/context/store_limit.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <set>
#include <vector>

#include "container/backend/home_layout.hpp"
#include "foundation/files/sha256.hpp"
#include "foundation/files/trim.hpp"

namespace cuimg {
namespace {

// By the time of access, since that of the last change is part of a context that links to the file.
void mark_used(const Store& store, const std::string& sha256) {
  const std::array<timespec, 2> times{{{.tv_nsec = UTIME_NOW}, {.tv_nsec = UTIME_OMIT}}};
  if (const auto file = store.find(sha256)) {
    utimensat(AT_FDCWD, file->c_str(), times.data(), 0);
  }
}

std::vector<CacheEntry> downloads_and_mirrors(const Store& store) {
  std::vector<CacheEntry> entries;
  std::error_code none;
  for (const auto& entry : fs::directory_iterator{store.home() / "store/sha256", none}) {
    if (struct stat status{}; is_sha256(entry.path().filename().native()) && stat(entry.path().c_str(), &status) == 0) {
      entries.push_back({entry, status.st_atime, static_cast<std::uint64_t>(status.st_size)});
    }
  }
  for (const auto& mirror : entries_of_home(store.home(), "git").own) {
    if (mirror.extension() == ".git") {
      entries.push_back({mirror, time_of_change(mirror), size_of_tree(mirror)});
    }
  }
  return entries;
}

}  // namespace

void trim_store(const Store& store, const Lock& lock, std::uint64_t limit) {
  std::set<std::string> needed;
  for (const auto& [name, set] : lock.packages) {
    std::ranges::transform(set.pins, std::inserter(needed, needed.end()), &Pin::sha256);
  }
  for (const auto& [url, sha256] : lock.downloads) {
    needed.insert(sha256);
  }
  if (!lock.source.sha256.empty()) {
    needed.insert(lock.source.sha256);
  }
  for (const auto& sha256 : needed) {
    mark_used(store, sha256);
  }
  if (store.offline()) {
    return;
  }
  for (const auto& path : beyond_limit(downloads_and_mirrors(store), limit)) {
    // Another user's file cannot be marked.
    if (std::error_code ignored; !needed.contains(path.filename())) {
      const TempDir leaving{path.parent_path()};  // so that no half of a mirror stays
      fs::rename(path, leaving / "entry", ignored);
    }
  }
}

}  // namespace cuimg
