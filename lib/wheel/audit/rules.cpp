#include "wheel/audit/rules.hpp"

#include <re2/re2.h>
#include <yaml-cpp/yaml.h>

#include "foundation/embedded/data.hpp"
#include "foundation/text/text.hpp"
#include "recipe/cuda/arch.hpp"

namespace cuimg {
namespace {

const YAML::Node& document() {
  static const auto node = YAML::Load(std::string{data::read("lib/wheel/audit/data/rules.yaml")});
  return node;
}

Version version_of(const YAML::Node& node) { return parse_version(node.Scalar()).value(); }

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

bool is_torch_symbol(std::string_view mangled) {
  static const RE2 pattern{text::join(document()["torch_symbols"].as<std::vector<std::string>>(), "|")};
  return RE2::FullMatch({mangled.data(), mangled.size()}, pattern);
}

}  // namespace cuimg
