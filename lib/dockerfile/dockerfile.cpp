#include "dockerfile/dockerfile.hpp"

#include <fmt/chrono.h>

#include "dockerfile/lists.hpp"
#include "dockerfile/steps.hpp"
#include "oci/reference.hpp"
#include "text/text.hpp"

namespace cuimg {
namespace {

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
  result += install_system_packages(lock, pin_set::image_system);
  if (has_own_python(lock)) {
    result += fmt::format("ADD python.tar /\nENV PATH=\"{}/bin:$PATH\"\n", python_prefix);
  }
  // The stage must not end in a step that writes files: mounted from Buildah's cache, it lacks its last step.
  return result + install_wheels(lock, pin_set::torch) + set_all("LABEL", {{"cuimg.python", lock.python_minor()}});
}

std::string compile_stage_start(const Recipe& recipe, const Lock& lock) {
  return fmt::format(
      R"(
# The compile. /cuimg/main.py answers probes for a GPU, puts the driver's stubs on the link path and the launcher in
# front of the compilers, sets CUDA_HOME and MAX_JOBS, builds the smoke kernel and the wheel, and leaves both in /out.
FROM {base} AS compile
USER 0
{system}{switches}COPY cuimg /cuimg
COPY source /src
COPY plan.json sbom.cdx.json /cuimg/
)",
      fmt::arg("base", base_image(lock)), fmt::arg("system", install_system_packages(lock, pin_set::system)),
      fmt::arg("switches", set_switches(recipe, lock.source.time)));
}

std::string compile_stage_end(const Lock& lock) {
  const bool own_python = has_own_python(lock);
  return fmt::format(
      R"(RUN --mount=type=bind,source=uv,target=/run/uv --mount=type=bind,source={wheels},target=/run/wheels \
    {python_mount}--mount=type=cache,id=cuimg-compile,target=/var/cache/cuimg \
    ["{python}", "-B", "/cuimg/main.py"]

FROM scratch AS wheel
COPY --from=compile /out /
)",
      fmt::arg("wheels", packages_folder(pin_set::build)),
      fmt::arg(
          "python_mount",
          own_python ? fmt::format("--mount=type=bind,from=python,source={0},target={0} \\\n    ", python_prefix) : ""),
      fmt::arg("python", own_python ? fmt::format("{}/bin/python3", python_prefix) : "python3"));
}

std::string check_stages(const Recipe& recipe, const Lock& lock) {
  auto imports = recipe.smoke_imports;
  if (!imports.empty() && !lock.torch_version().empty()) {
    imports.insert(imports.begin(), "torch");  // it loads the libraries that an extension links to
  }
  return fmt::format(R"(
# The wheel, installed where no compiler has been.
FROM python AS installed
{}COPY --from=compile /out/wheels.txt /usr/share/cuimg/
{}
# The import check. Only here is the stub of the driver on the loader's path.
FROM installed AS check
COPY --from=compile /out/stubs /stubs
COPY cuimg/check.py /
RUN LD_LIBRARY_PATH="/stubs${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}}" python3 -IB /check.py {}

FROM scratch AS checked
COPY --from=check /imported.txt /
)",
                     install_wheels(lock, pin_set::image),
                     run_uv("from=compile,source=/out/wheels", "/usr/share/cuimg/wheels.txt"),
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

std::string render_compile_environment(const Recipe& recipe, const Lock& lock) {
  return python_stage(lock) + compile_stage_start(recipe, lock);
}

std::string render_dockerfile(const Recipe& recipe, const Lock& lock) {
  return fmt::format(R"(# {}, as cuimg builds it. `cuimg render -o DIR` writes this file with its context.
# The context holds every input, so no stage needs a network: build with --network=none.
)",
                     recipe.name) +
         render_compile_environment(recipe, lock) + compile_stage_end(lock) + check_stages(recipe, lock) +
         image_stage(recipe, lock);
}

}  // namespace cuimg
