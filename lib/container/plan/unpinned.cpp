#include "container/plan/unpinned.hpp"

#include "container/plan/plan.hpp"
#include "foundation/text/text.hpp"
#include "inputs/packages/wheels.hpp"
#include "net/fetch/archive.hpp"
#include "recipe/base/definition.hpp"
#include "recipe/base/fitting.hpp"
#include "recipe/base/sysroot.hpp"
#include "recipe/projects.hpp"

namespace cuimg {
namespace {

void want_base(Lock& lock, const BaseDefinition& base) {
  using namespace pin_set;
  for (const auto& [name, wanted] : {std::pair{base_system, base.system.runtime},
                                     {base_system_devel, base.system.devel},
                                     {base_wheels, base.wheels.runtime},
                                     {base_wheels_devel, base.wheels.devel},
                                     {base_conda, base.conda.runtime},
                                     {base_conda_devel, base.conda.devel},
                                     {base_non_free, base.non_free}}) {
    for (const auto& package : wanted) {
      lock.packages[name].wanted.push_back(text::replace_all(package, linux_amd64.conda, lock.platform.conda));
    }
  }
}

}  // namespace

Lock unpinned_lock(const Recipe& recipe) {
  Lock lock{.base = {base_facts(recipe.base)},
            .source = {.sha256 = recipe.source.sha256, .time = earliest_zip_time},
            .platform = recipe.platform};
  const auto* base = find_base_definition(recipe.base);
  if (base != nullptr) {
    want_base(lock, *base);
  }
  const bool brings_python = recipe.torch != "base";
  const auto sibling = brings_python ? runtime_sibling(recipe.base) : std::nullopt;
  if (const auto runtime = recipe.runtime.empty() ? sibling.value_or(recipe.base) : recipe.runtime;
      runtime != recipe.base) {
    lock.runtime = {base_facts(runtime)};
  }
  if (brings_python) {
    const auto version = python_of(recipe, lock.base.facts);
    lock.packages[pin_set::python].wanted = {"python=" + (version.empty() ? default_python : version), "pip"};
  }
  if (brings_python && !recipe.torch.empty()) {
    lock.packages[pin_set::torch].wanted = {torch_requirement(recipe.torch, recipe.platform)};
  }
  lock.packages[pin_set::system].wanted = system_packages_of(recipe, lock.base.facts);
  if (const auto wanted = sysroot_packages(recipe, lock.base.facts, !recipe.system_packages.empty()); !wanted.empty()) {
    lock.packages[pin_set::sysroot].wanted = wanted;
  }
  lock.packages[pin_set::image_system].wanted = recipe.runtime_packages;
  (lock.packages[pin_set::build].wanted = build_tools) += recipe.pip_packages;
  for (const auto& download : recipe.downloads) {
    lock.downloads[public_url(download.url)] = download.sha256;
  }
  for (const auto& project : recipe.is_application() ? listed_projects(recipe) : std::vector<Subproject>{}) {
    lock.projects.push_back({.folder = project.folder, .source = {.sha256 = project.source.sha256}});
  }
  return lock;
}

bool is_assembled(const Lock& lock) {
  return is_pinned(lock) ? lock.base_is_assembled() : find_base_definition(lock.base.facts.name) != nullptr;
}

bool compiles_at_first_use(const Recipe& recipe, const Lock& lock) {
  return is_pinned(lock) ? lock.compiles_at_first_use() : !recipe.torch.empty();
}

}  // namespace cuimg
