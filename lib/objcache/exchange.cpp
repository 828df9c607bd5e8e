#include "objcache/exchange.hpp"

#include <fmt/core.h>

#include <fstream>
#include <sstream>

#include "objcache/digest.hpp"

namespace cuimg {
namespace {

std::string version_of(const fs::path& file, std::uint64_t size) {
  std::string end(std::min<std::uint64_t>(size, Digest::hex_length), '\0');
  const auto length = static_cast<std::streamsize>(end.size());
  std::ifstream{file, std::ios::binary}.seekg(-length, std::ios::end).read(end.data(), length);
  return fmt::format("{}-{:x}", size, std::hash<std::string>{}(end));
}

}  // namespace

CacheList list_cache(const fs::path& folder) {
  CacheList list;
  std::error_code missing;
  for (const auto& file : fs::recursive_directory_iterator{folder, missing}) {
    const auto name = file.path().lexically_relative(folder).string();
    std::error_code gone;  // other builds evict meanwhile
    if (const auto size = file.file_size(gone);
        !gone && !file.is_symlink() && name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789/.") == name.npos) {
      list[name] = {version_of(file, size), std::to_string(file.last_write_time(gone).time_since_epoch().count())};
    }
  }
  return list;
}

std::string to_string(const CacheList& list) {
  std::string lines;
  for (const auto& [name, file] : list) {
    lines += fmt::format("{} {} {}\n", name, file.version, file.used);
  }
  return lines;
}

CacheList parse_cache_list(const std::string& lines) {
  CacheList list;
  std::istringstream stream{lines};
  for (std::string name; stream >> name;) {
    stream >> list[name].version >> list[name].used;
  }
  return list;
}

std::size_t copy_news(const fs::path& from, const CacheList& held, const fs::path& to) {
  std::size_t count = 0;
  for (const auto& [name, file] : list_cache(from)) {
    if (const auto known = held.find(name); known != held.end() && known->second.version == file.version) {
      continue;
    }
    if (fs::weakly_canonical(to / name) != fs::weakly_canonical(to) / name) {
      continue;  // a link is in the way
    }
    const StagedFile staged{to / name};
    if (std::error_code evicted; fs::copy_file(from / name, staged.path(), evicted)) {
      fs::rename(staged.path(), to / name);
      ++count;
    }
  }
  return count;
}

}  // namespace cuimg
