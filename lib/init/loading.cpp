#include "init/loading.hpp"

#include <re2/re2.h>

#include <algorithm>

namespace cuimg {
namespace {

// Some packages come in flavours, of which only one can be installed.
std::string family_of(const std::string& requirement) {
  static const RE2 flavour{R"(-(?:headless|contrib|cuda\d+x?)\b)"};
  auto name = package_name(requirement);
  RE2::GlobalReplace(&name, flavour, "");
  return name;
}

}  // namespace

std::vector<Mention> imports_on_loading(const Project& project, const Metadata& metadata) {
  std::vector<Mention> imports;
  for (const auto* layout : {"", "src", "python"}) {
    const auto folder = project.folder() / layout;
    Scripts scripts{project.tree(), folder};
    for (const auto& module : metadata.modules) {
      scripts.add_module(folder, module, Reach::surely);
    }
    scripts.follow();
    std::ranges::copy_if(scripts.imports(), std::back_inserter(imports),
                         [](const Mention& import) { return import.reach == Reach::surely; });
  }
  return imports;
}

std::vector<Need> undeclared_requirements(const std::vector<Mention>& imports, const Metadata& metadata,
                                          const BaseFacts& base) {
  std::vector<Need> needs;
  for (const auto& import : imports) {
    const auto requirement = requirement_for(import.what, base);
    if (!requirement.empty() && std::ranges::count(metadata.requirements, family_of(requirement), family_of) == 0) {
      needs.push_back({.name = requirement,
                       .reason = "the package imports " + import.what + ", and does not require it",
                       .where = import});
    }
  }
  return needs;
}

}  // namespace cuimg
