#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <ctime>

#include "build/context/disk_need.hpp"
#include "build/context/store_limit.hpp"
#include "support/sample_lock.hpp"
#include "support/support.hpp"

namespace cuimg {
namespace {

using Sizes = std::vector<std::uint64_t>;

fs::path put_in_store(const TempDir& home, const std::string& hash, std::time_t days_unused = 0) {
  auto file = home / "store/sha256" / hash;
  write_file(file, std::string(1000, 'x'));
  const std::array<timespec, 2> times{{{.tv_sec = std::time(nullptr) - days_unused * 86'400}, {.tv_nsec = UTIME_OMIT}}};
  REQUIRE(utimensat(AT_FDCWD, file.c_str(), times.data(), 0) == 0);
  return file;
}

TEST_CASE("a build's need of disk is what the store and the engine lack") {
  const TempDir home;
  Progress progress;
  const Store store{home.path(), false, progress};
  auto lock = test::sample_lock();
  lock.packages[pin_set::base_wheels].pins = {test::pin("cublas", "13", ".whl")};

  const auto first = disk_work(lock, {"runtime", "python", "toolchain", "required"}, store);
  CHECK(first.downloads == 6000);
  CHECK(first.layers == Sizes{1000, 1000, 1000, 1000});

  put_in_store(home, lock.set(pin_set::torch).pins[0].sha256);
  write_file(home / "store/partial" / lock.set(pin_set::build).pins[0].sha256, std::string(300, 'x'));
  const auto later = disk_work(lock, {"toolchain", "required"}, store);
  CHECK(later.downloads == 3700);
  CHECK(later.layers == Sizes{1000});

  CHECK(peak_on_disk(disk_work(lock, {}, store), {true, true, true}, 2) == 0);
}

TEST_CASE("a disk holds what is kept, and the copies of one layer") {
  const DiskWork work{50, {10, 100, 20}};
  CHECK(peak_on_disk(work, {.downloads = true}, 2) == 50);
  CHECK(peak_on_disk(work, {.layers = true}, 1) == 210);
  CHECK(peak_on_disk(work, {.spool = true}, 2) == 400);
  CHECK(peak_on_disk(work, {true, true, true}, 1) == 460);
}

TEST_CASE("the store drops the downloads that were used longest ago") {
  const TempDir home;
  Progress progress;
  const auto lock = test::sample_lock();
  const std::vector files{put_in_store(home, lock.set(pin_set::torch).pins[0].sha256, 9),
                          put_in_store(home, sha256("today")), put_in_store(home, sha256("newer"), 2),
                          put_in_store(home, sha256("older"), 3), put_in_store(home, "not cuimg's", 9)};
  const auto kept_with = [&](std::uint64_t limit, bool offline) {
    trim_store({home.path(), offline, progress}, lock, limit);
    std::string kept;
    for (const auto& file : files) {
      kept += fs::exists(file) ? 'y' : 'n';
    }
    return kept;
  };
  CHECK(kept_with(0, true) == "yyyyy");
  CHECK(kept_with(4000, false) == "yyyyy");
  CHECK(kept_with(3999, false) == "yyyny");
  CHECK(kept_with(0, false) == "yynny");
}

TEST_CASE("git mirrors count towards the store's limit") {
  const TempDir home;
  Progress progress;
  const auto old = home / "git" / (std::string(32, 'a') + ".git");
  const auto used = home / "git" / (std::string(32, 'b') + ".git");
  write_file(old / "objects/pack/one", std::string(1000, 'x'));
  write_file(used / "objects/pack/one", std::string(1000, 'x'));
  fs::last_write_time(old, fs::last_write_time(used) - std::chrono::days{2});
  trim_store({home.path(), false, progress}, {}, 2000);
  CHECK(fs::exists(old));
  trim_store({home.path(), false, progress}, {}, 0);
  CHECK(std::vector<fs::path>{fs::directory_iterator{home / "git"}, {}} == std::vector{used});
}

}  // namespace
}  // namespace cuimg
