#include "check/submodules.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "files/files.hpp"

namespace cuimg {
namespace {

bool is_downloaded(const std::string& path, const std::vector<DownloadSpec>& downloads) {
  return std::ranges::any_of(downloads, [&](const DownloadSpec& download) {
    const std::string target = (fs::path{download.to} / "").lexically_normal();
    return (path + "/").starts_with(target) || target.starts_with(path + "/");
  });
}

// In CMake a bare word is a target, and a file that is only likely to be read still has conditions of its own.
bool needs_folder(const SourceTree& tree, const Mention& name) {
  if (!name.file.ends_with(".cmake") && !name.file.ends_with("CMakeLists.txt")) {
    return name.reach >= Reach::if_called || !name.file.ends_with(".py");
  }
  const BuildFile file{.statements = read_statements(tree.read(*tree.find(name.file)), Language::cmake)};
  const RE2 as_path{
      fmt::format(R"((/{0}["/\s)]|["\s(]{0}/|(?i:add_subdirectory)\s*\(\s*"?{0}["\s)]))", RE2::QuoteMeta(name.what))};
  return std::ranges::count(search(file, as_path), Reach::surely, &Mention::reach) > 0;
}

bool is_used(const std::string& submodule, const Project& project, const std::vector<Mention>& includes) {
  const RE2 name{R"((?:^|["'/\s(])()" + RE2::QuoteMeta(fs::path{submodule}.filename().string()) + R"()["'/\s)])"};
  return std::ranges::any_of(project.search(name),
                             [&](const Mention& mention) { return needs_folder(project.tree(), mention); }) ||
         std::ranges::any_of(includes, [&](const Mention& include) {
           return include.reach == Reach::surely && RE2::PartialMatch(include.what, name);
         });
}

}  // namespace

std::vector<EmptySubmodule> empty_submodules(const Project& project, const std::vector<Mention>& includes,
                                             const std::vector<DownloadSpec>& downloads) {
  static const RE2 entry{R"(^\s*path\s*=\s*"?([^"\n]*[^"\s]))"};
  const auto& tree = project.tree();
  std::vector<EmptySubmodule> found;
  for (const auto* file : tree.ending_with(".gitmodules")) {
    if (file->foreign) {
      continue;
    }
    const BuildFile list{.path = file->path, .statements = read_statements(tree.read(*file), Language::shell)};
    for (const auto& listed : search(list, entry)) {
      const std::string path = (fs::path{file->path}.parent_path() / listed.what).lexically_normal();
      const bool exists = fs::is_directory(tree.root() / path);
      if ((exists && !fs::is_empty(tree.root() / path)) || is_downloaded(path, downloads)) {
        continue;
      }
      if (const bool used = is_used(path, project, includes); used || exists) {
        found.push_back({path, listed, used});
      }
    }
  }
  return found;
}

}  // namespace cuimg
