#include "recipe/newest_torch.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <cstdlib>

#include "foundation/text/text.hpp"
#include "recipe/base/fitting.hpp"
#include "recipe/cuda/compatibility.hpp"

namespace cuimg {
namespace {

constexpr auto supported = "supported";
constexpr std::string_view newest = "newest ";
constexpr std::uint64_t most_releases = 20;

// PyPI's wheel of a release that the tables lack is taken to be like the last that they have.
Version cuda_of(const TorchBuild& build) {
  const auto flavour = torch_flavour(build.version).value_or(torch_releases().back().flavours.front());
  return cuda_of_flavour(flavour).value_or(Version{});
}

// torch takes any toolkit of its own major version.
std::pair<int, int> distance(Version one, Version other) {
  return {std::abs(one.major - other.major), std::abs(one.minor - other.minor)};
}

const TorchBuild& build_for(const BaseFacts& base, const TorchBuilds& of_release) {
  const auto cuda = parse_version(base.cuda);
  const auto is_off_by = [&](const TorchBuild& build) { return distance(cuda_of(build), cuda.value_or(Version{})); };
  return *std::ranges::min_element(of_release, {}, is_off_by);
}

// A slim base lacks the libraries that torch's headers include.
const BaseFacts& base_for(const TorchBuild& build) {
  return *std::ranges::min_element(known_bases(), {}, [&](const BaseFacts& base) {
    return std::pair{distance(cuda_of(build), parse_version(base.cuda).value_or(Version{})),
                     base.name.ends_with("-slim")};
  });
}

// The builds for the cell's processor, by release.
std::map<Version, TorchBuilds, std::greater<>> releases_for(const Recipe& cell, const TorchBuilds& builds) {
  std::map<Version, TorchBuilds, std::greater<>> releases;
  for (const auto& build : builds) {
    if (build.machine == cell.platform.machine) {
      releases[parse_version(build.version).value_or(Version{})].push_back(build);
    }
  }
  return releases;
}

const Setting* open_setting(const Combination& combination, const std::string& key) {
  const auto found = combination.find(key);
  return found != combination.end() && found->second->is_open() ? found->second.get() : nullptr;
}

Setting in_place_of(const Setting& open, const char* key, std::string Recipe::*member, const std::string& value) {
  return {value, value.size(), [=, line = open.line](Recipe& cell) {
            cell.*member = value;
            cell.lines[key] = line;
          }};
}

}  // namespace

std::optional<Setting> read_open_setting(const std::string& key, const Value& value) {
  const auto word = value.is_map() || value.is_list() || value.is_null() ? "" : text::lower(value.text());
  if (key == "torch" && word.starts_with("newest")) {
    std::uint64_t count = 0;
    if (!RE2::FullMatch(word, R"(newest +(\d+))", &count) || count == 0 || count > most_releases) {
      value.refuse(fmt::format("'newest' takes a number of releases, from 1 to {}", most_releases), "write newest 3");
    }
    return Setting{.text = fmt::format("{}{}", newest, count), .line = value.line_number()};
  }
  if ((key == "base" || key == "python") && word == supported) {
    return Setting{.text = supported, .line = value.line_number()};
  }
  return std::nullopt;
}

std::vector<SettingsByKey> expand_newest_torch(const Combination& combination, const Recipe& shared,
                                               const Value& matrix, const TorchSource& source) {
  const auto* torch = open_setting(combination, "torch");
  const auto* any_base = open_setting(combination, "base");
  const auto* any_python = open_setting(combination, "python");
  if (torch == nullptr) {
    matrix.refuse("'supported' goes only with the newest torch releases",
                  "write `torch: newest 3` in the matrix, and add other releases with `include`");
  }
  auto cell = shared;
  for (const auto& [key, setting] : combination) {
    if (!setting->is_open()) {
      setting->apply(cell);
    }
  }
  if (any_base == nullptr && cell.base.empty()) {
    matrix.refuse("the flavour of each torch release follows from 'base', and there is none",
                  "write `base: supported` in the matrix, or name one or more bases");
  }
  const auto count = text::to_number(torch->text.substr(newest.size())).value_or(0);
  std::vector<SettingsByKey> cells;
  const auto add = [&](const TorchBuild& build, SettingsByKey settings) {
    settings["torch"] = in_place_of(*torch, "torch", &Recipe::torch, build.version);
    if (any_python == nullptr) {
      cells.push_back(settings);
      return;
    }
    for (const auto& python : build.pythons) {
      cells.emplace_back(settings)["python"] = in_place_of(*any_python, "python", &Recipe::python, python);
    }
  };
  for (const auto& [release, builds] : releases_for(cell, newest_torch_builds(source(shared, count), count))) {
    if (any_base == nullptr) {
      add(build_for(base_facts(cell.base), builds), {});
      continue;
    }
    for (const auto& build : builds) {
      add(build, {{"base", in_place_of(*any_base, "base", &Recipe::base, base_for(build).name)}});
    }
  }
  if (cells.empty()) {
    matrix.refuse(fmt::format("no index has a CUDA build of torch for {}", cell.platform.name),
                  "check pip's index settings, and CUIMG_TORCH_INDEX");
  }
  return cells;
}

std::optional<Finding> why_torch_lacks(const Recipe& cell) {
  const auto builds = releases_for(cell, cell.torch_builds)[parse_version(cell.torch).value_or(Version{})];
  const auto build = std::ranges::find(builds, cell.torch, &TorchBuild::version);
  if (build == builds.end()) {
    return std::nullopt;
  }
  const auto base = base_facts(cell.base);
  const auto cuda = parse_version(base.cuda);
  Finding reason{.id = "cuda-torch-mismatch", .file = cell.file, .line = cell.line_of("torch")};
  const auto python = parse_version(python_of(cell, base));
  if (cuda && (cuda->major != cuda_of(*build).major || build_for(base, builds) != *build)) {
    std::vector<std::string> versions;
    std::ranges::transform(builds, std::back_inserter(versions), &TorchBuild::version);
    reason.message =
        fmt::format("{} has CUDA {}, which is not that of torch {}", cell.base, to_string(*cuda), cell.torch);
    reason.fix = fmt::format("add a base with CUDA {} to the matrix; that release comes as {}",
                             to_string(cuda_of(*build)), text::join(versions, ", "));
  } else if (python && std::ranges::count(build->pythons, to_string(*python)) == 0) {
    reason.id = "python-torch-mismatch";
    reason.message = fmt::format("torch {} has no wheel for Python {}", cell.torch, to_string(*python));
    reason.fix = "take one of " + text::join(build->pythons, ", ");
  } else {
    return std::nullopt;
  }
  return reason;
}

}  // namespace cuimg
