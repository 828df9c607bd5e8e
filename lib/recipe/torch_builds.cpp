#include "recipe/torch_builds.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "foundation/text/text.hpp"
#include "recipe/cuda/compatibility.hpp"
#include "recipe/platform.hpp"

namespace cuimg {
namespace {

struct Rank {
  Version release;
  int patch = 0;
  std::optional<Version> cuda;

  auto operator<=>(const Rank&) const = default;
};

Rank rank_of(const TorchBuild& build) {
  Rank rank;
  std::string flavour;
  static const RE2 parts{R"((\d+)\.(\d+)\.(\d+)\+?(.*))"};
  RE2::FullMatch(build.version, parts, &rank.release.major, &rank.release.minor, &rank.patch, &flavour);
  rank.cuda = cuda_of_flavour(flavour);
  return rank;
}

}  // namespace

TorchBuilds torch_builds_of(const std::vector<std::string>& wheel_names) {
  static const RE2 wheel{R"(torch-(\d{1,2}\.\d{1,3}\.\d{1,3})(?:\+(cu\d{2,4}))?(?:-\d\w*)?-cp3(\d{1,2})-cp3\d+m?-)"
                         R"([\w.]*linux[\w.]*_(x86_64|aarch64)\.whl)"};
  std::map<std::pair<std::string, std::string>, std::set<int>> pythons;
  for (const auto& name : wheel_names) {
    std::string release;
    std::string flavour;
    std::string machine;
    int python = 0;
    if (!RE2::FullMatch(name, wheel, &release, &flavour, &python, &machine)) {
      continue;
    }
    if (flavour.empty()) {
      if (!plain_torch_has_cuda(*std::ranges::find(platforms, machine, &Platform::machine), release)) {
        continue;
      }
      flavour = plain_torch_flavour(release).value_or("");
    }
    pythons[{flavour.empty() ? release : release + "+" + flavour, machine}].insert(python);
  }
  TorchBuilds builds;
  for (const auto& [key, minors] : pythons) {
    auto& build = builds.emplace_back(TorchBuild{key.first, key.second});
    for (const int minor : minors) {
      build.pythons.push_back(to_string(Version{3, minor}));
    }
  }
  return builds;
}

TorchBuilds known_torch_builds() {
  TorchBuilds builds;
  for (const auto& release : torch_releases()) {
    std::vector<std::string> pythons;
    for (auto python = release.oldest_python; python <= release.newest_python; ++python.minor) {
      pythons.push_back(to_string(python));
    }
    for (const auto& flavour : release.flavours) {
      for (const auto& platform : platforms) {
        builds.push_back({release.latest + "+" + flavour, std::string{platform.machine}, pythons});
      }
    }
  }
  return builds;
}

TorchBuilds newest_torch_builds(TorchBuilds builds, std::size_t count) {
  std::ranges::sort(builds, std::greater{}, [](const auto& build) { return std::pair{build.machine, rank_of(build)}; });
  std::map<std::string, std::map<Version, int>> last_patches;  // by processor
  TorchBuilds newest;
  for (auto& build : builds) {
    const auto [release, patch, cuda] = rank_of(build);
    auto& taken = last_patches[build.machine];
    const bool is_first = taken.size() < count && taken.emplace(release, patch).second;
    // A wheel of unknown flavour is one of those that are known already.
    if (is_first || (cuda && taken.contains(release) && taken[release] == patch)) {
      newest.push_back(std::move(build));
    }
  }
  return newest;
}

std::size_t count_releases(const TorchBuilds& builds) {
  std::set<Version> releases;
  for (const auto& build : builds) {
    releases.insert(rank_of(build).release);
  }
  return releases.size();
}

std::string to_string(const TorchBuild& build) {
  return fmt::format("{} {} {}", build.version, build.machine, text::join(build.pythons, " "));
}

TorchBuild parse_torch_build(const std::string& line) {
  const auto words = text::split(line, " ");
  return {words.at(0), words.at(1), {words.begin() + 2, words.end()}};
}

}  // namespace cuimg
