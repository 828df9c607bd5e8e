#include <fmt/chrono.h>

#include <algorithm>

#include "build/context/package_manager.hpp"
#include "build/resolve/locker.hpp"
#include "build/resolve/names.hpp"
#include "container/plan/unpinned.hpp"
#include "foundation/report/error.hpp"
#include "inputs/packages/conda.hpp"
#include "inputs/packages/pins.hpp"
#include "inputs/packages/wheels.hpp"
#include "recipe/base/definition.hpp"
#include "recipe/base/fitting.hpp"
#include "recipe/base/sysroot.hpp"

namespace cuimg {
namespace {

Names runtime_system(const BaseDefinition& base) { return Names{"?essential", "apt"} + base.system.runtime; }

}  // namespace

Pins Locker::pins_of(const Names& set_names) const {
  Pins pins;
  for (const auto& name : set_names) {
    pins = joined(std::move(pins), m_lock.set(name).pins);
  }
  return pins;
}

// Another cell's set that was resolved from the same question.
const PinSet* Locker::twin_of(const std::string& name, const Names& wanted) const {
  const bool is_on_python = name == pin_set::build || name == pin_set::image;
  const auto* other = sibling([&](const Lock& lock) {
    return lock.set(name).wanted == wanted && lock.base.facts.glibc == m_lock.base.facts.glibc &&
           (!is_on_python || lock.packages.contains(pin_set::python) == m_lock.packages.contains(pin_set::python));
  });
  return other == nullptr ? nullptr : &other->set(name);
}

void Locker::pin(const std::string& name, Names wanted, const Names& below, const Resolver& resolve) {
  std::ranges::sort(wanted);
  wanted.erase(std::unique(wanted.begin(), wanted.end()), wanted.end());
  if (!pins_of(below).empty()) {
    wanted.push_back("on " + fingerprint(m_lock, below));
  }
  if (m_lock.platform != linux_amd64) {
    wanted.push_back(fmt::format("for {}", m_lock.platform.name));
  }
  const auto previous = m_previous ? m_previous->set(name) : PinSet{};
  const bool moves_whole = moves(name) || (name.starts_with("base-") && moves("base"));
  auto kept = previous.pins;
  std::erase_if(kept, [&](const Pin& pin) { return moves_whole || moves(pin.name); });
  if (previous.wanted == wanted && kept == previous.pins && !moves_whole) {
    m_lock.packages[name] = previous;
    return;
  }
  refuse_if_frozen(fmt::format("the lock's '{}' packages no longer fit what is asked for", name));
  if (const auto* twin = twin_of(name, wanted)) {
    // A backend's answer may depend on anything in the cell, so it is asked again.
    if (std::ranges::none_of(wanted, [](const auto& line) { return line.starts_with(asked_of_backend); })) {
      m_lock.packages[name] = *twin;
      return;
    }
    kept = twin->pins;
  }
  m_host.progress.step(fmt::format("resolving the {} packages", name));
  PinSet set{.wanted = wanted, .pins = without(resolve(joined(kept, pins_of(below))), pins_of(below))};
  if (set.pins == previous.pins) {
    set.date = previous.date;
  } else if (!set.pins.empty() && set.pins.front().kind() == Pin::Kind::deb) {
    set.date = fmt::format("{:%F}", fmt::gmtime(std::time(nullptr)));
  }
  m_lock.packages[name] = std::move(set);
}

// These sets want the base by name, not by content: a lock stays valid when a later cuimg defines the base anew.
void Locker::pin_assembled_base(const BaseDefinition& base) {
  using namespace pin_set;
  auto& store = m_host.store;
  const auto& glibc = m_lock.base.facts.glibc;
  const auto pin_both = [&](const char* runtime_set, const char* devel_set, const BaseDefinition::Packages& packages,
                            const std::function<Pins(const Names&, const Pins&)>& resolve) {
    pin(runtime_set, {base.name}, {}, [&](const Pins& preferred) { return resolve(packages.runtime, preferred); });
    pin(devel_set, {base.name}, {runtime_set},
        [&](const Pins& preferred) { return resolve(packages.runtime + packages.devel, preferred); });
  };
  pin_both(
      base_system, base_system_devel, {runtime_system(base), base.system.devel},
      [&](const Names& names, const Pins&) { return resolve_system(names, package_manager(m_host, m_lock, false)); });
  pin_both(base_wheels, base_wheels_devel, base.wheels, [&](const Names& names, const Pins& preferred) {
    return resolve_wheels({.requirements = names,
                           .python = default_python,
                           .glibc = glibc,
                           .preferred = preferred,
                           .platform = m_lock.platform},
                          store);
  });
  pin_both(base_conda, base_conda_devel, base.conda,
           [&](const Names& names, const Pins&) { return resolve_conda(names, glibc, m_lock.platform, store); });
  if (!base.non_free.empty()) {
    pin(base_non_free, {base.name}, {},
        [&](const Pins&) { return resolve_non_free(base.non_free, package_manager(m_host, m_lock, false)); });
  }
}

// An assembled base is resolved on the host, from nothing; any other image is asked itself.
void Locker::pin_system_packages(const BaseDefinition* base) {
  using namespace pin_set;
  const auto pin_one = [&](const char* name, const Names& packages, bool of_runtime) {
    const auto& image = of_runtime && m_lock.runtime ? *m_lock.runtime : m_lock.base;
    const bool assembled = image.digest.empty();
    const auto below = !assembled ? Names{} : of_runtime ? Names{base_system} : Names{base_system, base_system_devel};
    const auto present = !assembled ? Names{} : runtime_system(*base) + (of_runtime ? Names{} : base->system.devel);
    pin(name, packages + (assembled ? Names{} : Names{"in " + image.digest}), below, [&](const Pins&) {
      if (!assembled) {
        require_host(m_lock.platform, "asking the image for system packages");
      }
      return resolve_system(present + packages, package_manager(m_host, m_lock, of_runtime));
    });
  };
  if (const auto packages = system_packages_of(m_recipe, m_lock.base.facts); !packages.empty()) {
    at_line(m_recipe, "packages.system", [&] { pin_one(pin_set::system, packages, false); });
  }
  if (!m_recipe.runtime_packages.empty()) {
    at_line(m_recipe, "packages.runtime", [&] { pin_one(image_system, m_recipe.runtime_packages, true); });
  }
}

void Locker::pin_python() {
  const auto& facts = m_lock.base.facts;
  if (m_recipe.torch == "base") {
    if (facts.python.empty() && m_recipe.python.empty()) {
      throw Error{ExitCode::bad_input, "invalid-recipe",
                  "`torch: base` uses the image's Python, whose version the image does not tell",
                  "add `python:` with that version"};
    }
    m_lock.base.facts.python =
        m_recipe.python.empty() ? facts.python : m_recipe.python.substr(0, m_recipe.python.find('.', 2));
    return;
  }
  const auto version = python_of(m_recipe, facts);
  const Names wanted{fmt::format("python={}", version.empty() ? default_python : version)};
  pin(pin_set::python, wanted, {}, [&](const Pins&) {
    auto pins = resolve_conda(wanted, facts.glibc, m_lock.platform, m_host.store);
    // conda's Python asks for conda's linker, which would end up in the final image.
    std::erase_if(pins, [](const Pin& pin) { return pin.name.starts_with("ld_impl"); });
    return pins;
  });
}

void Locker::pin_sysroot() {
  const auto is_library = [](const Pin& pin) { return pin.name.ends_with("-dev") && !pin.file.ends_with("_all.deb"); };
  const auto wanted =
      sysroot_packages(m_recipe, m_lock.base.facts, std::ranges::any_of(m_lock.set(pin_set::system).pins, is_library));
  // A lock without one keeps giving the wheel that it was made for.
  const bool does_without = m_previous && m_previous->recipe == m_lock.recipe && !m_previous->brings_sysroot();
  if (!wanted.empty() && (!does_without || moves(pin_set::sysroot))) {
    pin(pin_set::sysroot, wanted, {},
        [&](const Pins&) { return resolve_conda(wanted, "2.28", m_lock.platform, m_host.store); });
  }
}

void Locker::pin_packages() {
  const auto* base = find_base_definition(m_recipe.base);
  if (base != nullptr) {
    at_line(m_recipe, "base", [&] { pin_assembled_base(*base); });
  }
  pin_system_packages(base);
  at_line(m_recipe, "glibc", [&] { pin_sysroot(); });
  at_line(m_recipe, "python", [&] { pin_python(); });
  at_line(m_recipe, m_recipe.requirements_files.empty() ? "packages.pip" : "packages.requirements",
          [&] { pin_wheels(); });
}

}  // namespace cuimg
