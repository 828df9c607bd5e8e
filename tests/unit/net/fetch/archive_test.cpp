#include "net/fetch/archive.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <clocale>

#include "support/client.hpp"

using namespace cuimg;
using test::id_of;

namespace {

struct Member {
  enum Kind { file, folder, symlink, hardlink, fifo };

  std::string name;
  std::string content;  // or a link's target
  Kind kind = file;
  int mode = 0600;
  std::int64_t time = 1'700'000'000;
};

struct ArchiveFixture {
  // The name's extension gives the format.
  fs::path make(const std::string& name, const std::vector<Member>& members) const {
    std::setlocale(LC_CTYPE, "C.UTF-8");
    auto* writer = archive_write_new();
    archive_write_set_format_filter_by_ext(writer, name.c_str());
    archive_write_open_filename(writer, (scratch / name).c_str());
    for (const auto& member : members) {
      constexpr std::array types{AE_IFREG, AE_IFDIR, AE_IFLNK, AE_IFREG, AE_IFIFO};
      auto* entry = archive_entry_new();
      archive_entry_set_pathname(entry, member.name.c_str());
      archive_entry_set_mode(entry, types.at(member.kind) | member.mode);
      archive_entry_set_mtime(entry, member.time, 0);
      archive_entry_set_size(entry, member.kind == Member::file ? static_cast<la_int64_t>(member.content.size()) : 0);
      if (member.kind == Member::symlink || member.kind == Member::hardlink) {
        (member.kind == Member::symlink ? archive_entry_set_symlink : archive_entry_set_hardlink)(
            entry, member.content.c_str());
      }
      archive_write_header(writer, entry);
      archive_write_data(writer, member.content.data(), archive_entry_size(entry));
      archive_entry_free(entry);
    }
    archive_write_free(writer);
    std::setlocale(LC_CTYPE, "C");
    return scratch / name;
  }

  [[nodiscard]] int mode_of(const std::string& name) const {
    return static_cast<int>(fs::status(target / name).permissions());
  }

  TempDir scratch;
  fs::path target = scratch / "target";
};

}  // namespace

TEST_CASE_METHOD(ArchiveFixture, "every format unpacks to plain modes, without its single root") {
  const std::string name = GENERATE("a.tar", "a.tar.gz", "a.tar.bz2", "a.tar.xz", "a.zip");
  const auto archive = make(name, {{"./p-1/", "", Member::folder, 0500},
                                   {"p-1/src/größe.cu", "kernel"},
                                   {"p-1/run", "script", Member::file, 04777, 1'700'000'500},
                                   {"p-1/link", "src/größe.cu", Member::symlink}});
  const auto time = unpack(archive, target, true);
  CHECK(time == (name == "a.zip" ? earliest_zip_time : 1'700'000'500));
  CHECK(time == newest_entry_time(archive));
  CHECK(read_file(target / "link") == "kernel");
  CHECK(fs::is_symlink(target / "link"));
  CHECK(std::vector{mode_of("."), mode_of("src"), mode_of("run"), mode_of("link")} ==
        std::vector{0755, 0755, 0755, 0644});
}

TEST_CASE_METHOD(ArchiveFixture, "only a single folder is stripped, and only on request") {
  unpack(make("two.tar", {{"a/x", "1"}, {"b/x", "2"}}), target, true);
  unpack(make("file.tar", {{"lonely", "3"}}), target, true);
  unpack(make("kept.tar", {{"c/x", "4"}, {"c/y", "c/x", Member::hardlink}, {"c/pipe", "", Member::fifo}}), target,
         false);
  CHECK(read_file(target / "a/x") + read_file(target / "b/x") + read_file(target / "lonely") +
            read_file(target / "c/y") ==
        "1234");
  CHECK_FALSE(fs::exists(target / "c/pipe"));
}

TEST_CASE_METHOD(ArchiveFixture, "no entry reaches outside the target") {
  const auto outside = scratch / "outside";
  write_file(outside / "file", "untouched");
  const std::vector<std::vector<Member>> refused{
      {{"../outside/file", "x"}},
      {{"a/../../outside/file", "x"}},
      {{outside / "file", "x"}},
      {{"link", outside, Member::symlink}, {"link/file", "x"}},
      {{"link", "../outside", Member::symlink}, {"link/new/", "", Member::folder}},
      {{"hard", outside / "file", Member::hardlink}},
      {{"link", outside, Member::symlink}, {"hard", "link/file", Member::hardlink}},
  };
  for (const auto& members : refused) {
    CHECK(id_of([&] { unpack(make("a.tar", members), target, true); }) == "unsafe-path");
  }
  unpack(make("a.tar", {{"link", outside / "file", Member::symlink}, {"link", "replaced"}}), target, true);
  CHECK(read_file(target / "link") == "replaced");
  CHECK(read_file(outside / "file") == "untouched");
  CHECK(std::distance(fs::directory_iterator{outside}, {}) == 1);
}

TEST_CASE_METHOD(ArchiveFixture, "an archive past a limit is refused before anything is written") {
  const auto archive =
      make(GENERATE("a.tar.gz", "a.zip"), {{"a", std::string(600, 'a')}, {"b", std::string(600, 'b')}});
  CHECK(id_of([&] { unpack(archive, target, true, {.bytes = 1199}); }) == "limit-exceeded");
  CHECK(id_of([&] { unpack(archive, target, true, {.entries = 1}); }) == "limit-exceeded");
  CHECK_FALSE(fs::exists(target));
  unpack(archive, target, true, {.bytes = 1200, .entries = 2});
  CHECK(fs::file_size(target / "b") == 600);
}

TEST_CASE_METHOD(ArchiveFixture, "a cut or damaged archive, or a web page, is refused") {
  const auto whole = read_file(make(GENERATE("a.tar.gz", "a.zip"), {{"a", "some content"}, {"b", "more content"}}));
  auto damaged = whole;
  damaged.at(whole.starts_with("PK") ? whole.find("PK\7\10") - 8 : 40) ^= 0x55;  // in the data of the first entry
  for (const auto& bytes :
       {whole.substr(0, whole.size() / 2), damaged, std::string{"<html>Log in</html>"}, std::string{}}) {
    write_file(scratch / "bad", bytes);
    CHECK(id_of([&] { unpack(scratch / "bad", target, true); }) == "bad-archive");
  }
}

TEST_CASE_METHOD(ArchiveFixture, "entries that clash are a bad archive") {
  const std::vector<std::vector<Member>> clashing{
      {{"a/b", "x"}, {"a", "file"}}, {{"c", "file"}, {"c/b", "x"}}, {{"d", "absent", Member::hardlink}}};
  for (const auto& members : clashing) {
    CHECK(id_of([&] { unpack(make("a.tar", members), target, false); }) == "bad-archive");
  }
}
