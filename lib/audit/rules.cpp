#include "audit/rules.hpp"

#include <re2/re2.h>
#include <yaml-cpp/yaml.h>

#include "cuda/arch.hpp"
#include "data/data.hpp"
#include "text/text.hpp"

namespace cuimg {
namespace {

const YAML::Node& document() {
  static const auto node = YAML::Load(std::string{data::read("lib/audit/data/rules.yaml")});
  return node;
}

Version version_of(const YAML::Node& node) { return parse_version(node.Scalar()).value(); }

std::string any_of(const YAML::Node& patterns) {
  return "(?:" + text::join(patterns.as<std::vector<std::string>>(), "|") + ")";
}

std::string library_pattern(const char* kind) { return any_of(document()["libraries"][kind]) + R"(\.so(\.[\d.]+)?)"; }

AuditRules load_rules() {
  const auto& abi = document()["torch_cxx11_abi"];
  AuditRules rules{.drivers = document()["drivers"].as<std::map<int, std::string>>(),
                   .zstd_driver = document()["zstd_driver"].Scalar(),
                   .cxx11_torch = version_of(abi["from"]),
                   .early_cxx11_torch = version_of(abi["early"]),
                   .early_cxx11_flavour = abi["early_flavour"].Scalar()};
  for (const auto& card : parse_archs(document()["cards"].Scalar())) {
    rules.cards.insert(card.sm);
  }
  for (const auto& row : document()["manylinux"]) {
    rules.manylinux.push_back({.glibc = version_of(row["glibc"]),
                               .alias = row["alias"].as<std::string>(""),
                               .newest = row["newest"].as<std::vector<std::string>>()});
  }
  return rules;
}

}  // namespace

const AuditRules& audit_rules() {
  static const auto rules = load_rules();
  return rules;
}

LibraryKind kind_of_library(std::string_view name) {
  static const std::pair<LibraryKind, RE2> patterns[] = {{LibraryKind::system, library_pattern("system")},
                                                         {LibraryKind::driver, library_pattern("driver")},
                                                         {LibraryKind::cuda, library_pattern("cuda")},
                                                         {LibraryKind::cluster, library_pattern("cluster")},
                                                         {LibraryKind::torch, library_pattern("torch")}};
  for (const auto& [kind, pattern] : patterns) {
    if (RE2::FullMatch(name, pattern)) {
      return kind;
    }
  }
  return LibraryKind::other;
}

bool is_torch_symbol(std::string_view mangled) {
  static const RE2 pattern{any_of(document()["torch_symbols"])};
  return RE2::FullMatch(mangled, pattern);
}

}  // namespace cuimg
