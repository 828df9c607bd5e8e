#include <fmt/core.h>

#include "container/backend/job.hpp"
#include "container/plan/keys.hpp"
#include "container/plan/lists.hpp"
#include "container/plan/printer.hpp"
#include "container/plan/stages.hpp"
#include "container/plan/steps.hpp"
#include "container/plan/unpinned.hpp"
#include "foundation/text/text.hpp"
#include "recipe/base/fitting.hpp"
#include "recipe/cuda/compatibility.hpp"

namespace cuimg {
namespace {

// The usual ways to tell a build which GPUs it is for, and to steady it.
step::Env switches(const Recipe& recipe, const Lock& lock) {
  std::vector<std::string> cmake_archs;
  for (const auto& arch : recipe.archs) {
    cmake_archs.push_back(arch.target() + (!arch.ptx ? "-real" : !arch.cubin ? "-virtual" : ""));
  }
  return {{{"FORCE_CUDA", "1"},
           {"TORCH_CUDA_ARCH_LIST", torch_arch_list(recipe.archs)},
           {"CUDAARCHS", text::join(cmake_archs, ";")},
           {"SOURCE_DATE_EPOCH", std::to_string(lock.source.time)},
           {"PYTHONHASHSEED", "0"},
           {"LC_ALL", "C.UTF-8"},
           {"TZ", "UTC"}}};
}

Steps make_environment(const Recipe& recipe, const Lock& lock) {
  const auto inputs = fmt::format("PINS={} {}\n", fingerprint(lock, {pin_set::python, pin_set::torch, pin_set::build}),
                                  name_scripts({"builder/compile/python_environment.py", "builder/layout.py"}));
  auto run = run_on_base(lock, {builder_mount(), bind_mount("uv", "/run/uv")}, inputs,
                         "/run/builder compile.python_environment");
  if (is_pinned(lock)) {
    run.mounts.push_back(bind_mount(packages_folder(pin_set::build), "/run/wheels"));
    return {run};
  }
  auto [steps, flags] = torch_index_for(recipe, lock);
  auto wanted = lock.set(pin_set::build).wanted;
  extend(run, online({with_arguments("/opt/build/bin/python -B /run/builder fetch.install" + flags,
                                     wanted += lock.set(pin_set::torch).wanted)}));
  return steps += {run};
}

// Neither kind of package takes the names `gcc` and `g++` by itself.
Steps make_default_gcc(const Recipe& recipe, const BaseFacts& base) {
  const int major = added_gcc(recipe, base);
  if (major == 0) {
    return {};
  }
  if (has_toolsets(base.distro) || listed_toolset(recipe) != 0) {
    return {step::PrependPath{fmt::format("/opt/rh/gcc-toolset-{}/root/usr/bin", major)}};
  }
  return {link_gcc(std::to_string(major), {"/usr/local/bin"})};
}

Steps add_sysroot(const Lock& lock) {
  if (!lock.brings_sysroot()) {
    return {};
  }
  const auto scripts = name_scripts({"builder/sysroot/", "builder/layout.py"}) + " ";
  return {add_tree("sysroot.tar"), run_on_base(lock, {builder_mount()}, scripts, "/run/builder sysroot.main")};
}

Stage toolchain_stage(const Recipe& recipe, const Lock& lock) {
  Stage stage{"toolchain",
              base_image(lock),
              "The compilers, and a virtual environment with the build's requirements.",
              {step::User{"0"}}};
  stage.steps += install_system_packages(lock, pin_set::system);
  stage.steps += make_default_gcc(recipe, lock.base.facts);
  stage.steps += add_sysroot(lock);
  stage.steps += make_environment(recipe, lock);
  stage.steps.push_back(end_mounted_stage("cuimg.cuda", lock.base.facts.cuda));
  return stage;
}

step::Run run_compile(const Lock& lock, const std::string& variables) {
  const Mount cache{.kind = Mount::Kind::cache, .id = "cuimg-compile", .target = compile_cache_target};
  const auto run =
      run_on_base(lock, {cache}, variables + "PYTHONPYCACHEPREFIX=/opt/bytecode ", "/cuimg/builder compile.main");
  return is_pinned(lock) ? run : online({"env " + run.commands.front()}, run.mounts);
}

}  // namespace

Stages compile_stages(const Recipe& recipe, const Lock& lock, const std::string& variables) {
  Stage compile{
      "compile",
      "toolchain",
      "The compile. The builder answers probes for a GPU, builds the wheel, repairs it and leaves it in /out.",
      {switches(recipe, lock), step::Env{{recipe.env.begin(), recipe.env.end()}},
       step::Copy{.source = "cuimg", .target = "/cuimg"}, step::Copy{.source = "source", .target = "/src"}}};
  if (!lock.set(pin_set::sdists).pins.empty()) {
    compile.steps.emplace_back(step::Copy{.source = packages_folder(pin_set::sdists), .target = "/sdists"});
  }
  compile.steps +=
      {run_compile(lock, variables), end_mounted_stage("cuimg.archs", text::join(to_strings(recipe.archs), " "))};
  return {toolchain_stage(recipe, lock), compile, {stage::wheel, "scratch", "", {step::Copy{"compile", "/out", "/"}}}};
}

std::string context_dockerfile(const Recipe& recipe, const Lock& lock) {
  return print_dockerfile(plan_build(recipe, lock),
                          recipe.name +
                              ", as cuimg builds it. `cuimg render -o DIR` writes this file with its context.\n"
                              "The context holds every input, so no stage needs a network: build with --network=none.");
}

}  // namespace cuimg
