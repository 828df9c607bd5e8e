#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "dockerfile/steps.hpp"
#include "fetch/archive.hpp"
#include "packages/wheels.hpp"
#include "standalone/instructions.hpp"
#include "standalone/stages.hpp"
#include "text/redact.hpp"
#include "text/text.hpp"
#include "wheel/libraries.hpp"

namespace cuimg::standalone {
namespace {

// Nothing measures the compilers here, so each is taken to need this much.
constexpr std::uint64_t memory_of_a_job = 4ULL << 30;
constexpr std::uint64_t default_jobs = 4;
constexpr std::size_t patterns_in_a_line = 6;

std::uint64_t job_count(const Jobs& jobs) {
  const auto fitting = std::max<std::uint64_t>(jobs.memory / memory_of_a_job, 1);
  if (jobs.memory == 0) {
    return jobs.max == 0 ? default_jobs : jobs.max;
  }
  return jobs.max == 0 ? fitting : std::min<std::uint64_t>(jobs.max, fitting);
}

// nvcc learns what -arch=native means from a program that asks the driver.
std::string prepare_toolkit(const Archs& archs) {
  std::set<std::string> cards;
  for (const auto& arch : archs) {
    cards.insert(std::to_string(arch.sm));
  }
  const Words query{"#!/bin/sh", "printf " + text::join({cards.begin(), cards.end()}, ",")};
  return R"(ENV CUDA_HOME="${CUDA_HOME:-/usr/local/cuda}"
ENV LIBRARY_PATH="$CUDA_HOME/lib64/stubs${LIBRARY_PATH:+:$LIBRARY_PATH}"
# The driver's stubs under their run-time names, for the linker and the import check; and an answer to -arch=native.
)" + to_string({.commands = {"mkdir /stubs && echo /stubs >>/etc/ld.so.conf",
                             R"(find "$CUDA_HOME/lib64/" \( -name libcuda.so -o -name libnvidia-ml.so \) \
        -execdir cp {} /stubs/{}.1 \;)",
                             write_lines(query, "/tmp/query"),
                             R"(install /tmp/query "$CUDA_HOME/bin/__nvcc_device_query")"}});
}

std::string install_build_packages(const Plan& plan) {
  Words wanted{"auditwheel", "build", "ninja", "packaging", "patchelf", "setuptools", "wheel"};
  std::ranges::copy(plan.recipe.pip_packages, std::back_inserter(wanted));
  return R"(RUN python3 -m venv --system-site-packages --without-pip /opt/build
ENV PATH="/opt/build/bin:$PATH"
)" + to_string(pip_install("python3 -m pip install", plan.pins(pin_set::build), wanted));
}

// With no lock, only the project can tell what it needs.
std::string install_project_requirements(const Plan& plan) {
  const std::string ask = "python3 /opt/tools/requirements.py";
  return plan.lock ? ""
                   : to_string({{pip_secret},
                                {write_script("requirements.py"), plan.recipe.build.empty() ? ask + " wheel" : ask}});
}

std::string build_wheel(const Recipe& recipe) {
  if (recipe.build.empty()) {
    return "RUN python3 -m build --wheel --no-isolation --skip-dependency-check --outdir /wheels\n";
  }
  Words lines;
  std::istringstream script{recipe.build};
  for (std::string line; std::getline(script, line);) {
    lines.push_back(line);
  }
  return to_string({.commands = {write_lines(lines, "/tmp/build.sh"), "mkdir /wheels",
                                 "CUIMG_WHEEL_DIR=/wheels PIP_NO_BUILD_ISOLATION=0 bash -e /tmp/build.sh",
                                 R"sh(if [ -z "$(ls /wheels)" ]; \
        then find /src -name '*.whl' -newer /tmp/build.sh -exec cp {} /wheels \; ; fi)sh"}});
}

std::string finish_wheel(const Recipe& recipe) {
  if (!recipe.wheel.repair) {
    return "RUN mkdir /out && cp /wheels/*.whl /out\n";
  }
  using enum LibraryKind;
  std::string patterns;
  for (std::size_t count = 0; const auto& pattern : soname_patterns({driver, cuda, cluster, torch})) {
    patterns += (count++ % patterns_in_a_line == 0 ? " \\\n            " : " ") + text::shell_quote(pattern);
  }
  return fmt::format(
      R"(# The manylinux tag, where it can be had. The libraries of the driver, the toolkit, MPI and torch stay outside.
RUN for name in{}; \
        do set -- "$@" "--exclude=$name"; done \
    && mkdir /out && for wheel in /wheels/*.whl; \
        do auditwheel repair --wheel-dir /out "$@" "$wheel" || cp "$wheel" /out || exit; done
)",
      patterns);
}

std::string check_imports(const Plan& plan) {
  const bool with_torch = plan.lock ? !plan.lock->torch_version().empty() : !plan.recipe.torch.empty();
  const auto imports = modules_to_import(plan.recipe, with_torch);
  if (imports.empty()) {
    return "";
  }
  return fmt::format(R"(# The import check. Only here are the stubs on the loader's path.
RUN --mount=type=bind,from=compile{},source=/stubs,target=/stubs \
    LD_LIBRARY_PATH="/stubs${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}}" python3 -IB -c 'import {}'
)",
                     plan.suffix, text::join(imports, ", "));
}

// A URL in `env` or `build` may hold a login.
Recipe without_logins(const Plan& plan) {
  auto recipe = plan.recipe;
  const auto clean = [&](const std::string& key, std::string& value) {
    if (auto open = text::without_credentials(value); open != value) {
      value = std::move(open);
      plan.findings.push_back({.id = "not-in-dockerfile",
                               .severity = Severity::warning,
                               .message = fmt::format("the Dockerfile does not hold the login in `{}`", key),
                               .fix = "list what the build fetches under `downloads`",
                               .file = recipe.file,
                               .line = recipe.line_of(key)});
    }
  };
  clean("build", recipe.build);
  for (auto& [name, value] : recipe.env) {
    clean("env." + name, value);
  }
  return recipe;
}

}  // namespace

std::string wheel_stages(const Plan& plan) {
  const auto recipe = without_logins(plan);
  return fmt::format(
      R"(
# The compile.
FROM python{suffix} AS compile{suffix}
{system}{packages}ARG JOBS={jobs}
ENV MAX_JOBS=$JOBS CMAKE_BUILD_PARALLEL_LEVEL=$JOBS
{switches}{toolkit}COPY --from=source{suffix} /src /src
{workdir}{requirements}{build}{finish}
FROM scratch AS wheel{suffix}
COPY --from=compile{suffix} /out /
)",
      fmt::arg("suffix", plan.suffix),
      fmt::arg("system", system_install(plan.base().distro, recipe.system_packages, plan.pins(pin_set::system))),
      fmt::arg("packages", install_build_packages(plan)), fmt::arg("jobs", job_count(recipe.jobs)),
      fmt::arg("switches", set_switches(recipe, plan.lock ? plan.lock->source.time : earliest_zip_time)),
      fmt::arg("toolkit", prepare_toolkit(recipe.archs)),
      fmt::arg("workdir", workdir_instruction(fs::path{"/src"} / recipe.source.subdir)),
      fmt::arg("requirements", install_project_requirements(plan)), fmt::arg("build", build_wheel(recipe)),
      fmt::arg("finish", finish_wheel(recipe)));
}

std::string image_stages(const Plan& plan) {
  const auto& recipe = plan.recipe;
  const std::string pip = "python3 -m pip install --root /install";
  auto run = pip_install(pip, plan.pins(pin_set::image), {});
  auto beside = plan.lock ? Words{"--no-deps"} : recipe.pip_packages;
  if (!plan.lock && !recipe.torch.empty() && plan.brings_python()) {
    beside.push_back(torch_requirement(recipe.torch, recipe.platform));
  }
  run.mounts = {pip_secret};
  run.commands.push_back(with_arguments(pip + " --no-cache-dir /wheels/*.whl", beside));
  run.accepted = {"DL3013"};
  const auto user = !plan.lock ? "" : plan.lock->runtime.value_or(plan.lock->base).user;
  return fmt::format(R"(
# The wheel and its requirements, installed to one side.
FROM python{0} AS installed{0}
COPY --from=compile{0} /out /wheels
{1}{2}
FROM runtime{0} AS image{0}
COPY --from=installed{0} /install /
{3}{4})",
                     plan.suffix, to_string(run), runtime_stage(plan), check_imports(plan),
                     user.empty() ? "" : fmt::format("# hadolint ignore=DL3002,DL3066\nUSER {}\n", user));
}

}  // namespace cuimg::standalone
