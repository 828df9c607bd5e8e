#include "check/submodules.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "files/files.hpp"
#include "text/text.hpp"

namespace cuimg {
namespace {

bool is_downloaded(const std::string& path, const std::vector<DownloadSpec>& downloads) {
  return std::ranges::any_of(downloads, [&](const DownloadSpec& download) {
    const std::string target = (fs::path{download.to} / "").lexically_normal();
    return (path + "/").starts_with(target) || target.starts_with(path + "/");
  });
}

// A bare word is prose in Python, and a target in CMake.
std::string as_path_in(Language language, const std::string& name) {
  const auto in_a_path = fmt::format(R"(/{0}["'/\s)]|(?:^|["'\s(]){0}/)", RE2::QuoteMeta(name));
  const auto* alone = language == Language::python  ? R"(["']{}["'])"
                      : language == Language::cmake ? R"((?i:add_subdirectory)\s*\(\s*"?{}["\s)])"
                                                    : R"((?:^|["'\s(]){}["'\s)])";
  return fmt::format("({}|{})", in_a_path, fmt::format(fmt::runtime(alone), RE2::QuoteMeta(name)));
}

bool names_folder(const BuildFile& file, const std::string& name, const SourceTree& tree) {
  const RE2 path{as_path_in(file.language, name)};
  const auto mentions = search(file, path);
  if (file.language == Language::cmake && !mentions.empty()) {
    // A file that is only likely to be read still has conditions of its own.
    const BuildFile by_itself{.statements = read_statements(tree.read(*tree.find(file.path)), Language::cmake)};
    return std::ranges::count(search(by_itself, path), Reach::surely, &Mention::reach) > 0;
  }
  return std::ranges::any_of(mentions, [&](const Mention& mention) {
    return mention.reach >= Reach::if_called || file.language == Language::shell;
  });
}

bool is_used(const std::string& submodule, const Project& project, const std::vector<Mention>& includes) {
  const std::string name = fs::path{submodule}.filename();
  return std::ranges::any_of(
             project.build_files(),
             [&](const BuildFile& file) { return !file.foreign && names_folder(file, name, project.tree()); }) ||
         std::ranges::any_of(includes, [&](const Mention& include) {
           return include.reach == Reach::surely && text::contains("/" + include.what, "/" + name + "/");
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
