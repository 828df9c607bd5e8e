#include "container/backend/home_layout.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "container/backend/job.hpp"

namespace cuimg {
namespace {

constexpr auto scratch_names = R"(cuimg-[A-Za-z0-9]{6}|\.cuimg-\d+-[0-9a-f]{8}\.part)";  // TempDir's and StagedFile's

void add_home_entries(const fs::path& folder, const RE2& own, HomeEntries& entries) {
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator{folder, missing}) {
    const auto name = entry.path().filename().string();
    if (folder.filename() == "store" && (name == "locks" || name == "partial" || name == "sha256")) {
      add_home_entries(entry, own, entries);
    } else {
      (RE2::FullMatch(name, own) ? entries.own : entries.foreign).push_back(entry);
    }
  }
}

}  // namespace

const std::vector<HomePart>& home_parts() {
  static const std::vector<HomePart> parts{
      {"store", "downloads, by hash", "[0-9a-f]{64}.*"},
      {"git", "mirrors of git sources", R"([0-9a-f]{32}\.(git|lock))"},
      {"builds", "the last good build of each recipe", R"([0-9a-f]{64}(\.lock)?)"},
      {"layers", "Python interpreters and sysroots", R"((python|sysroot)-[0-9a-f]+\.tar)"},
      {compile_cache_folder, "compiled steps", R"(builds|failed|objects|peaks[\w.-]*)"},
      {"engine", "scratch files of Buildah and Podman",
       R"(buildah-cache.*|(buildah|container_images|libpod|oci|storage|podman)[\w.-]*\d\w*|\d+)"},
      {"symbols", "what audits have found in each torch", R"([0-9a-f]{64}|torch-.+\.whl)"},
      {"tools", "uv and rattler", R"([0-9a-f]{12}(\.lock)?)"},
      {"uv", "metadata of indexes and images", R"(installed|[a-z-]+-v\d+|CACHEDIR\.TAG|\.gitignore|\.lock|\.tmp\w{6})"},
      {"conda", "channel metadata", R"([0-9a-f]{8}\.[\w.-]+|shards-v\d+|\.tmp\w{6})"},
      {"logs", "logs of lock and reproduce", R"(.+-(lock|reproduce|shell)\.log)"},
      {"tmp", "files of running or killed commands", ""}};
  return parts;
}

HomeEntries entries_of_home(const fs::path& home, const std::string& part) {
  HomeEntries entries;
  const auto& names = std::ranges::find(home_parts(), part, &HomePart::name)->entries;
  add_home_entries(home / part, RE2{names + "|" + scratch_names}, entries);
  return entries;
}

}  // namespace cuimg
