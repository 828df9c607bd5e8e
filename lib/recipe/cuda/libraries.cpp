#include "recipe/cuda/libraries.hpp"

#include <fnmatch.h>
#include <re2/re2.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>

#include "foundation/embedded/data.hpp"
#include "foundation/text/text.hpp"

namespace cuimg {
namespace {

using PatternsByKind = std::map<LibraryKind, std::vector<std::string>>;

PatternsByKind load_patterns() {
  using enum LibraryKind;
  const auto document = YAML::Load(std::string{data::read("lib/recipe/cuda/data/libraries.yaml")});
  const auto list = [&](const char* key) { return text::split(document[key].Scalar(), " "); };
  return {{system, list("system")},
          {driver, list("driver")},
          {cuda, list("cuda")},
          {cluster, list("cluster")},
          {torch, list("torch")}};
}

const PatternsByKind& name_patterns() {
  static const auto patterns = load_patterns();
  return patterns;
}

}  // namespace

LibraryKind kind_of_library(std::string_view name) {
  static const RE2 parts{R"((.+?)([-.][0-9a-f]{8})?\.so(?:\.[\d.]+)?)"};  // tools that graft a library add a hash
  std::string stem;
  std::string hash;
  if (!RE2::FullMatch({name.data(), name.size()}, parts, &stem, &hash)) {
    return LibraryKind::other;
  }
  const auto fits = [&](const std::string& pattern) { return fnmatch(pattern.c_str(), stem.c_str(), 0) == 0; };
  for (const auto& [kind, patterns] : name_patterns()) {
    if (std::ranges::any_of(patterns, fits) && (hash.empty() || kind != LibraryKind::system)) {
      return kind;
    }
  }
  return LibraryKind::other;
}

std::vector<std::string> soname_patterns(std::initializer_list<LibraryKind> kinds) {
  std::vector<std::string> result;
  for (const auto kind : kinds) {
    for (const auto& pattern : name_patterns().at(kind)) {
      result.push_back(pattern.ends_with('*') ? pattern : pattern + ".so*");
    }
  }
  return result;
}

}  // namespace cuimg
