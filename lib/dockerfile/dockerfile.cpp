#include "dockerfile/dockerfile.hpp"

#include <fmt/chrono.h>

#include "data/data.hpp"
#include "dockerfile/lists.hpp"
#include "dockerfile/steps.hpp"
#include "files/sha256.hpp"
#include "oci/reference.hpp"
#include "text/text.hpp"

namespace cuimg {
namespace {

// What later stages call the shared ones: their names, or their images. A stage that only renames an image will not
// do, since Buildah takes that image for one of its own making, and removes it.
struct SharedNames {
  std::string python = "python";
  std::string toolchain = "toolchain";
  std::string required = "required";
};

std::string pinned(const ImagePin& image) { return parse_image_reference(image.facts.name).pinned(image.digest); }

bool has_own_python(const Lock& lock) { return lock.packages.contains(pin_set::python); }

std::string python_stage(const Lock& lock) {
  auto result =
      fmt::format("\n# What the wheel runs on. The build and the final image share it.\nFROM {} AS python\nUSER 0\n",
                  runtime_image(lock));
  if (!lock.base_is_assembled() && (!lock.runtime || lock.runtime->facts.flavour == BaseFacts::Flavour::devel)) {
    result += R"(# This image has compilers and stubs, which the final image must not.
RUN rm -rf /usr/local/cuda*/bin/nvcc /usr/local/cuda*/nvvm/bin /usr/local/cuda*/lib64/stubs /usr/local/cuda*/targets/*/lib/stubs \
        /usr/lib/gcc /usr/libexec/gcc /opt/rh/gcc-toolset-* /usr/bin/cc /usr/bin/c++ /usr/bin/gcc* /usr/bin/g++* \
        /usr/bin/*-gcc* /usr/bin/*-g++* /usr/bin/*-c++ /usr/bin/clang*
)";
  }
  if (has_own_python(lock)) {
    result += fmt::format("ADD python.tar /\nENV PATH=\"{}/bin:$PATH\"\n", python_prefix);
  }
  // The stage must not end in a step that writes files: mounted from Buildah's cache, it lacks its last step.
  return result + install_wheels(lock, pin_set::torch) + set_all("LABEL", {{"cuimg.python", lock.python_minor()}});
}

// The end of a RUN that calls one of the scripts in /cuimg.
std::string run_script(const Lock& lock, const SharedNames& names, const std::string& script) {
  return has_own_python(lock)
             ? fmt::format("--mount=type=bind,from={2},source={0},target={0} \\\n    {0}/bin/python3 -B /cuimg/{1}",
                           python_prefix, script, names.python)
             : "python3 -B /cuimg/" + script;
}

std::string toolchain_stage(const Lock& lock, const SharedNames& names = {}) {
  Sha256 scripts;
  for (const auto* script : {"python_environment.py", "layout.py"}) {
    scripts.update(data::read(std::string{compile_scripts} + script));
  }
  return fmt::format(
      R"(
# The compilers, and a virtual environment with the build's requirements.
FROM {} AS toolchain
USER 0
{}RUN --mount=type=bind,source=uv,target=/run/uv --mount=type=bind,source={},target=/run/wheels \
    --mount=type=bind,source=cuimg,target=/cuimg {} {} {:.8}
{})",
      base_image(lock), install_system_packages(lock, pin_set::system), packages_folder(pin_set::build),
      run_script(lock, names, "python_environment.py"),
      fingerprint(lock, {pin_set::python, pin_set::torch, pin_set::build}), scripts.hex(),
      set_all("LABEL", {{"cuimg.cuda", lock.base.facts.cuda}}));
}

std::string compile_stage_start(const Recipe& recipe, const Lock& lock, const SharedNames& names,
                                const std::string& first = {}) {
  return fmt::format(R"(
# The compile. /cuimg/main.py answers probes for a GPU, puts the driver's stubs on the link path and the launcher in
# front of the compilers, sets CUDA_HOME and MAX_JOBS, builds the smoke kernel and the wheel, and leaves both in /out.
FROM {} AS compile
{}COPY cuimg /cuimg
COPY source /src
COPY plan.json sbom.cdx.json /cuimg/
)",
                     names.toolchain, first + set_switches(recipe, lock.source.time));
}

std::string compile_stages(const Recipe& recipe, const Lock& lock, const SharedNames& names = {}) {
  return compile_stage_start(recipe, lock, names) + fmt::format(R"(RUN {} {}

FROM scratch AS wheel
COPY --from=compile /out /
)",
                                                                compile_cache_mount,
                                                                run_script(lock, names, "main.py"));
}

bool has_requirements(const Lock& lock) {
  return !lock.set(pin_set::image).pins.empty() || !lock.set(pin_set::image_system).pins.empty();
}

std::string required_stage(const Lock& lock, const SharedNames& names = {}) {
  return has_requirements(lock)
             ? fmt::format("\n# What the wheel requires.\nFROM {} AS required\n{}{}", names.python,
                           install_system_packages(lock, pin_set::image_system), install_wheels(lock, pin_set::image))
             : "";
}

std::string check_stages(const Recipe& recipe, const Lock& lock, const SharedNames& names = {}) {
  const auto imports = modules_to_import(recipe, !lock.torch_version().empty());
  return fmt::format(R"(
# The wheel, installed where no compiler has been.
FROM {} AS installed
COPY --from=compile /out/wheels.txt /usr/share/cuimg/
{}
# The import check. Only here is the stub of the driver on the loader's path.
FROM installed AS check
COPY --from=compile /out/stubs /stubs
COPY cuimg/check.py /
RUN --mount=type=bind,from={},source=/opt/bytecode,target=/run/bytecode \
    LD_LIBRARY_PATH="/stubs${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}}" python3 -IBX pycache_prefix=/run/bytecode /check.py {}

FROM scratch AS checked
COPY --from=check /imported.txt /
)",
                     has_requirements(lock) ? names.required : names.python,
                     run_uv("from=compile,source=/out/wheels", "/usr/share/cuimg/wheels.txt"), names.toolchain,
                     text::join(imports, " "));
}

std::string image_stage(const Recipe& recipe, const Lock& lock) {
  const auto& runtime = lock.runtime ? *lock.runtime : lock.base;
  Settings labels{{"org.opencontainers.image.title", recipe.name},
                  {"org.opencontainers.image.created",
                   fmt::format("{:%FT%TZ}", fmt::gmtime(static_cast<std::time_t>(lock.source.time)))},
                  {"org.opencontainers.image.base.name", runtime.facts.name},
                  {"org.opencontainers.image.base.digest", runtime.digest},
                  {"org.opencontainers.image.source",
                   text::contains(lock.source_name, "://") ? text::split(lock.source_name, " ").at(1) : ""},
                  {"org.opencontainers.image.revision", lock.source.commit},
                  {"cuimg.archs", text::join(to_strings(recipe.archs), " ")},
                  {"cuimg.recipe", lock.recipe}};
  std::erase_if(labels, [](const auto& label) { return label.second.empty(); });
  return fmt::format("\nFROM installed AS image\nCOPY --from=check /imported.txt /usr/share/cuimg/\n{}{}",
                     set_all("LABEL", labels), runtime.user.empty() ? "" : fmt::format("USER {}\n", runtime.user));
}

SharedNames shared_images(const Lock& lock) {
  const auto name = [](const std::string& stage, const std::string& inputs) {
    return fmt::format("localhost/cuimg/stage:{}-{:.16}", stage, sha256(inputs));
  };
  const auto python = name("python", python_stage(lock) + fingerprint(lock, {pin_set::python}));
  return {python, name("toolchain", toolchain_stage(lock, {python})), name("required", required_stage(lock, {python}))};
}

}  // namespace

std::string base_image(const Lock& lock) {
  return lock.base_is_assembled() ? assembled_image(lock, "devel") : pinned(lock.base);
}

std::string runtime_image(const Lock& lock) {
  if (lock.runtime) {
    return pinned(*lock.runtime);
  }
  return lock.base_is_assembled() ? assembled_image(lock, "runtime") : pinned(lock.base);
}

std::vector<SharedStage> shared_stages(const Lock& lock) {
  const auto images = shared_images(lock);
  std::vector<SharedStage> stages{{"python", "Python and its packages", images.python, python_stage(lock)},
                                  {"toolchain", "the build's tools", images.toolchain, toolchain_stage(lock, images)}};
  if (has_requirements(lock)) {
    stages.push_back({"required", "what the wheel requires", images.required, required_stage(lock, images)});
  }
  // No image may get two names, since Buildah writes the newer into the history of what is built on it.
  for (auto& shared : stages) {
    shared.dockerfile += set_all("LABEL", {{"cuimg.stage", shared.image}});
  }
  return stages;
}

std::string render_compile_part(const Recipe& recipe, const Lock& lock) {
  return compile_stages(recipe, lock, shared_images(lock));
}

std::string render_image_part(const Recipe& recipe, const Lock& lock) {
  return "FROM scratch AS compile\nCOPY out /out\n" + check_stages(recipe, lock, shared_images(lock)) +
         image_stage(recipe, lock);
}

std::string render_compile_environment(const Recipe& recipe, const Lock& lock) {
  const auto images = shared_images(lock);
  const auto python = fmt::format("COPY --from={0} {1} {1}\n", images.python, python_prefix);
  return compile_stage_start(recipe, lock, images, has_own_python(lock) ? python : "");
}

std::string render_dockerfile(const Recipe& recipe, const Lock& lock) {
  return fmt::format(R"(# {}, as cuimg builds it. `cuimg render -o DIR` writes this file with its context.
# The context holds every input, so no stage needs a network: build with --network=none.
)",
                     recipe.name) +
         python_stage(lock) + toolchain_stage(lock) + compile_stages(recipe, lock) + required_stage(lock) +
         check_stages(recipe, lock) + image_stage(recipe, lock);
}

}  // namespace cuimg
