#include "build/context/inputs.hpp"

#include <fmt/core.h>

#include "build/context/package_manager.hpp"
#include "container/assemble/base.hpp"
#include "container/plan/keys.hpp"
#include "container/plan/layers.hpp"
#include "foundation/report/error.hpp"
#include "foundation/text/text.hpp"
#include "inputs/packages/conda.hpp"
#include "inputs/packages/pins.hpp"
#include "inputs/packages/wheels.hpp"

namespace cuimg {
namespace {

bool is_needed(const std::string& set_name, bool with_base) { return with_base || !set_name.starts_with("base-"); }

void check_disk_space(const Lock& lock, bool with_base, Store& store) {
  const auto missing = packages_to_fetch(lock, with_base, store);
  const auto needed = size_of(missing);
  fs::create_directories(store.home());
  if (const auto free = fs::space(store.home()).available; free < needed) {
    throw Error{ExitCode::failed, "disk-full",
                fmt::format("the downloads need {}, and {} has {} free", text::format_size(needed),
                            store.home().string(), text::format_size(free)),
                "free some space, or point CUIMG_HOME at a larger disk; the engine needs about twice as much again"};
  }
  if (!missing.empty() && !store.offline()) {
    store.progress().stage(fmt::format("Fetching {} packages, {}", missing.size(), text::format_size(needed)));
  }
}

}  // namespace

Pins packages_to_fetch(const Lock& lock, bool with_base, const Store& store) {
  Pins missing;
  for (const auto& [name, set] : lock.packages) {
    if (is_needed(name, with_base)) {
      missing = joined(without(missing_pins(set.pins, store), missing), missing);
    }
  }
  return missing;
}

void fetch_packages(Host& host, const Lock& lock, bool with_base) {
  auto& store = host.store;
  for (const auto& [name, set] : lock.packages) {
    if (is_needed(name, with_base) && name != pin_set::torch) {
      verify_pins(set.pins, store);
    }
  }
  check_disk_space(lock, with_base, store);
  for (const auto& [name, set] : lock.packages) {
    if (set.pins.empty() || !is_needed(name, with_base)) {
      continue;
    }
    const auto kind = set.pins.front().kind();
    if (kind == Pin::Kind::deb || kind == Pin::Kind::rpm) {
      const bool of_runtime = name == pin_set::image_system;
      const auto& distro = (of_runtime && lock.runtime ? *lock.runtime : lock.base).facts.distro;
      fetch_pins(set.pins, store, [&, date = set.date](const Pins& missing, Store&) {
        return locate_system(missing, distro, date, package_manager(host, lock, of_runtime));
      });
    } else if (kind == Pin::Kind::conda) {
      fetch_pins(set.pins, store, locate_conda);
    } else {
      fetch_pins(set.pins, store, [&](const Pins& missing, Store&) { return locate_wheels(missing, lock, store); });
    }
  }
}

void prepare_inputs(Host& host, const Lock& lock) {
  const auto is_assembled = [&] {
    return host.backend.has(base_image(lock)) && host.backend.has(assembled_image(lock, "runtime"));
  };
  const bool assemble = lock.base_is_assembled() && !is_assembled();
  fetch_packages(host, lock, assemble);
  if (assemble) {
    const FileLock one_at_a_time{host.store.home() / "assemble.lock"};
    if (!is_assembled()) {
      host.progress.stage("Assembling the base " + lock.base.facts.name);
      assemble_base(lock, host.backend, host.store);
    }
  }
  host.require_image(base_image(lock));
  host.require_image(runtime_image(lock));
}

}  // namespace cuimg
