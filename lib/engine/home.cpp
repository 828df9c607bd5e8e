#include "engine/home.hpp"

#include <sys/file.h>

#include <cstdio>
#include <memory>

#include "engine/working_containers.hpp"

namespace cuimg {
namespace {

constexpr auto in_use_file = "in-use.lock";

void remove_leftovers(const fs::path& home) {
  std::error_code ignored;  // what stays harms no build
  for (const auto& entry : fs::directory_iterator{home / "engine", ignored}) {
    remove_working_containers(entry);
    if (!entry.path().filename().native().starts_with("buildah-cache")) {
      fs::remove_all(entry, ignored);
    }
  }
  for (const auto& entry : fs::directory_iterator{home / "tmp", ignored}) {
    fs::remove_all(entry, ignored);
  }
}

void remove_leftovers_if_idle(const fs::path& home) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file{std::fopen((home / in_use_file).c_str(), "r+e"),
                                                             std::fclose};
  if (file && flock(fileno(file.get()), LOCK_EX | LOCK_NB) == 0) {
    remove_leftovers(home);
  }
}

}  // namespace

FileLock use_home(const fs::path& home) {
  remove_leftovers_if_idle(home);
  return FileLock{home / in_use_file, FileLock::Kind::shared};
}

void with_home_alone(const fs::path& home, const std::function<void()>& work) {
  const FileLock alone{home / in_use_file};
  remove_leftovers(home);
  work();
}

}  // namespace cuimg
