#include "container/assemble/base.hpp"

#include <fmt/core.h>

#include "container/assemble/layer.hpp"
#include "container/plan/keys.hpp"
#include "container/plan/layers.hpp"
#include "container/plan/lists.hpp"
#include "container/plan/stages.hpp"
#include "foundation/report/error.hpp"
#include "inputs/packages/conda.hpp"
#include "inputs/packages/pins.hpp"
#include "net/fetch/archive.hpp"

namespace cuimg {
namespace {

// mmdebstrap reads the pinned packages from a repository that holds nothing else.
void bootstrap_root(const Lock& lock, const fs::path& tar, Store& store) {
  const TempDir repository;  // not below CUIMG_HOME: apt cannot take every path, and reads as another user
  fs::permissions(repository.path(), static_cast<fs::perms>(0755));
  std::string index;
  std::string names;
  for (const auto& pin : lock.set(pin_set::base_system).pins) {
    const auto file = pin.sha256 + ".deb";
    link_or_copy(store.fetch({pin.file_name(), pin.sha256}), repository / file);
    index += run_checked({.argv = {"dpkg-deb", "--field", repository / file}}, "engine-failed", "install dpkg");
    index +=
        fmt::format("Filename: ./{}\nSize: {}\nSHA256: {}\n\n", file, fs::file_size(repository / file), pin.sha256);
    names += pin.name + ",";
  }
  write_file(repository / "Packages", index);
  // The hook removes what mmdebstrap copies from the host, and the address of that repository.
  run_checked({.argv = {"mmdebstrap", "--variant=essential", fmt::format("--architectures={}", lock.platform.debian),
                        "--format=tar", "--include=" + names, "--skip=output/dev", "--dpkgopt=force-unsafe-io",
                        R"(--customize-hook=cd "$1/etc" && rm -f hostname resolv.conf apt/sources.list)", "", tar,
                        fmt::format("deb [trusted=yes] copy://{} ./", repository.path().string())},
               .env = {{"SOURCE_DATE_EPOCH", std::to_string(earliest_zip_time)}, {"LC_ALL", "C.UTF-8"}, {"TZ", "UTC"}}},
              "engine-failed", "mmdebstrap needs root, or a user with entries in /etc/subuid and the package uidmap");
}

void lay_out_toolkit(const Lock& lock, const fs::path& trees, Store& store) {
  using namespace pin_set;
  const auto packages = trees / "packages";
  for (const auto* set_name : {base_wheels, base_wheels_devel, base_non_free}) {
    link_pins(lock.set(set_name).pins, packages / set_name, store);
  }
  for (const auto* set_name : {base_conda, base_conda_devel}) {
    if (const auto& pins = lock.set(set_name).pins; !pins.empty()) {
      install_conda(pins, packages / set_name, "/usr/local/cuda", store);
    }
  }
  run_builder({"assemble.toolkit", packages, trees, std::string{lock.platform.machine}});
}

void write_context(const Lock& lock, const fs::path& context, Store& store) {
  store.progress().step("installing Debian");
  bootstrap_root(lock, context / "root.tar", store);

  store.progress().step("laying out the CUDA toolkit");
  const TempDir trees{store.home() / "tmp"};
  lay_out_toolkit(lock, trees.path(), store);
  pack_layers(trees / "runtime", context, toolkit_layers(lock));
  pack_layer(trees / "devel", context / "cuda-devel.tar");

  const auto& compilers = lock.set(pin_set::base_system_devel).pins;
  link_pins(compilers, context / packages_folder(pin_set::base_system_devel), store);
  write_file(context / list_file(pin_set::base_system_devel), package_list(compilers));
}

}  // namespace

void assemble_base(const Lock& lock, Backend& backend, Store& store) {
  const TempDir context{store.home() / "tmp"};
  write_context(lock, context.path(), store);
  for (auto stage : base_stages(lock)) {
    store.progress().step(fmt::format("making the {} image", stage.name));
    // By its image, since Buildah would unpack the large files of that stage again just to see that it has their layer.
    rename_references(stage, {{"runtime", assembled_image(lock, "runtime")}});
    // So that no image has two names, as for the shared stages.
    stage.steps.emplace_back(step::Label{{{"cuimg.base", assembled_image(lock, "runtime")}}});
    const auto outcome = backend.ensure({.name = assembled_image(lock, stage.name),
                                         .stages = {stage},
                                         .context = context.path(),
                                         .target = stage.name,
                                         .on_line = [&](auto line) { store.progress().detail(std::string{line}); }});
    if (!outcome.succeeded) {
      throw Error{ExitCode::failed,
                  {.id = "engine-failed",
                   .message = fmt::format("{} could not assemble {}", backend.engine().name(), lock.base.facts.name),
                   .fix = "check the engine's free space; -v shows all its output",
                   .evidence = last_lines(outcome.last_output)}};
    }
  }
}

}  // namespace cuimg
