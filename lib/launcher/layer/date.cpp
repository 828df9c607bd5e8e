#include "launcher/layer/date.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <set>

#include "foundation/text/text.hpp"

namespace cuimg {

// The first process makes the container's mount points, which changes their folders.
std::time_t container_start() {
  constexpr std::size_t start_field = 19;  // after the name, in proc_pid_stat(5)
  const auto status = read_file("/proc/1/stat");
  const auto ticks = std::stoll(text::split(status.substr(status.rfind(')') + 1), " ").at(start_field));
  timespec since_boot{};
  clock_gettime(CLOCK_BOOTTIME, &since_boot);
  return std::time(nullptr) - (since_boot.tv_sec - ticks / sysconf(_SC_CLK_TCK)) - 2;
}

void date_changes(const fs::path& root, std::time_t since, std::time_t time) {
  std::set<fs::path> mounts;
  for (const auto& line : text::split(read_file("/proc/self/mounts"), "\n")) {
    mounts.insert(text::split(line, " ").at(1));
  }
  const std::array<timespec, 2> times{{{.tv_sec = time}, {.tv_sec = time}}};
  for (auto entry = fs::recursive_directory_iterator{root}; entry != end(entry); ++entry) {
    const auto& path = entry->path();
    if (mounts.contains(path)) {
      entry.disable_recursion_pending();
    } else if (struct stat status{}; lstat(path.c_str(), &status) != 0 ||
                                     (status.st_mtime >= since &&
                                      utimensat(AT_FDCWD, path.c_str(), times.data(), AT_SYMLINK_NOFOLLOW) != 0)) {
      throw_file_error("date", path);
    }
  }
}

}  // namespace cuimg
