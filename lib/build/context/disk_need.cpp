#include "build/context/disk_need.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <map>

#include "build/context/engine_host.hpp"
#include "build/context/inputs.hpp"
#include "container/plan/keys.hpp"
#include "container/plan/layers.hpp"
#include "container/plan/parts.hpp"
#include "foundation/report/error.hpp"
#include "foundation/text/text.hpp"
#include "inputs/packages/pins.hpp"

namespace cuimg {
namespace {

std::set<std::string> missing_images(const Recipe& recipe, const Lock& lock, Backend& backend) {
  std::set<std::string> missing;
  for (const auto& stage : split_build(recipe, lock, mounts_images(backend.engine())).shared) {
    if (!backend.has(stage.image)) {
      missing.insert(stage.name);
    }
  }
  for (const auto* flavour : {"runtime", "devel"}) {
    if (!missing.empty() && lock.base_is_assembled() && !backend.has(assembled_image(lock, flavour))) {
      missing.insert(flavour);
    }
  }
  return missing;
}

std::uint64_t left_to_download(const Pin& pin, const Store& store) {
  std::error_code none;
  const auto begun = fs::file_size(store.home() / "store/partial" / pin.sha256, none);
  return pin.size - (none ? 0 : std::min<std::uint64_t>(begun, pin.size));
}

// In the sizes of the packages' files.
std::vector<std::uint64_t> layer_sizes(const Lock& lock, const std::string& set_name) {
  using namespace pin_set;
  if (set_name == base_wheels) {
    const auto count = toolkit_layers(lock).size();
    std::vector sizes(count, size_of(lock.set(set_name).pins) / count);
    return sizes;
  }
  auto layers = early_layers(lock, set_name);
  layers.push_back(last_layer(lock, set_name));
  // What the base has becomes a link.
  std::vector<std::uint64_t> sizes;
  std::ranges::transform(layers, std::back_inserter(sizes),
                         [&](const Pins& layer) { return size_of(without(layer, lock.set(base_wheels).pins)); });
  return sizes;
}

struct Disk {
  fs::path folder;
  DiskRoles roles;
};

// By device, since folders on one file system share its room.
std::map<dev_t, Disk> disks_of(Host& host) {
  std::map<dev_t, Disk> disks;
  const auto add = [&](const fs::path& folder, bool DiskRoles::*role) {
    if (struct stat status{}; stat(folder.c_str(), &status) == 0) {
      disks.try_emplace(status.st_dev, Disk{folder}).first->second.roles.*role = true;
    }
  };
  const auto& engine = host.backend.engine();
  const auto store = host.store.home() / "store";
  add(fs::exists(store) ? store : host.store.home(), &DiskRoles::downloads);
  if (const auto folder = engine_folder(engine)) {
    add(*folder, &DiskRoles::layers);
  }
  if (const auto env = engine.command({}).env; !engine.is_docker() && env.contains("TMPDIR")) {
    add(engine.scratch(), &DiskRoles::spool);
  }
  return disks;
}

std::uint64_t least_on_disk(const DiskWork& work, DiskRoles roles, const Engine& engine) {
  const auto packed = peak_on_disk(work, roles, 1);
  const auto reserve = layers_in_reserve(engine).value_or(packed);
  return std::max(peak_on_disk(work, roles, 0), packed - std::min(packed, reserve));
}

Findings judge_disks(const Recipe& recipe, const Lock& lock, Host& host) {
  const auto missing = missing_images(recipe, lock, host.backend);
  if (missing.empty()) {
    return {};
  }
  const auto work = disk_work(lock, missing, host.store);
  Findings findings;
  for (const auto& [device, disk] : disks_of(host)) {
    const auto free = fs::space(disk.folder).available;
    const auto likely = peak_on_disk(work, disk.roles, usual_growth);
    if (free < likely) {
      const auto least = least_on_disk(work, disk.roles, host.backend.engine());
      findings.push_back(
          {.id = free < least ? "disk-full" : "low-disk",
           .severity = free < least ? Severity::error : Severity::warning,
           .message =
               fmt::format("{} has {} free, and this build needs at least {} there, probably {}", disk.folder.string(),
                           text::format_size(free), text::format_size(least), text::format_size(likely)),
           .fix = fmt::format("free some space, or move {} to a larger disk",
                              !disk.roles.layers                         ? "CUIMG_HOME"
                              : disk.roles.downloads || disk.roles.spool ? "CUIMG_HOME and the engine's storage"
                                                                         : "the engine's storage")});
    }
  }
  return findings;
}

}  // namespace

DiskWork disk_work(const Lock& lock, const std::set<std::string>& missing, const Store& store) {
  const bool assembles = missing.contains("runtime") || missing.contains("devel");
  const auto absent = missing.empty() ? Pins{} : packages_to_fetch(lock, assembles, store);
  DiskWork work;
  for (const auto& pin : absent) {
    work.downloads += left_to_download(pin, store);
  }
  for (const auto& [image, set] : {std::pair{"runtime", pin_set::base_wheels},
                                   {"devel", pin_set::base_wheels_devel},
                                   {"python", pin_set::torch},
                                   {"toolchain", pin_set::build},
                                   {"required", pin_set::image}}) {
    // On a Python that it has, the engine may also have that layer, from an image with another compiler.
    if (missing.contains(image) && (std::string_view{set} != pin_set::image || missing.contains("python"))) {
      std::ranges::copy(layer_sizes(lock, set), std::back_inserter(work.layers));
    }
  }
  return work;
}

// While a layer is made, the storage has it twice: Buildah and Podman copy it out of a container, and Docker keeps
// the context that it was sent. The former also spool it twice.
std::uint64_t peak_on_disk(const DiskWork& work, DiskRoles roles, double growth) {
  std::uint64_t kept = roles.downloads ? work.downloads : 0;
  auto peak = kept;
  for (const auto packed : work.layers) {
    const auto size = static_cast<std::uint64_t>(static_cast<double>(packed) * growth);
    kept += roles.layers ? size : 0;
    peak = std::max(peak, kept + (roles.layers ? size : 0) + (roles.spool ? 2 * size : 0));
  }
  return peak;
}

void require_disk_space(const Recipe& recipe, const Lock& lock, Host& host, Report& report) {
  auto findings = judge_disks(recipe, lock, host);
  if (has_error(findings)) {
    // Another build may be making these very images, and fills the disk only for a while.
    const FileLock assembled{host.store.home() / "assemble.lock"};
    const FileLock installed{host.store.home() / "stages.lock"};
    findings = judge_disks(recipe, lock, host);
  }
  for (const auto& finding : findings) {
    if (finding.severity == Severity::error && !report.ignores(finding)) {
      throw Error{ExitCode::failed, finding};
    }
    report.add(finding);
  }
}

}  // namespace cuimg
