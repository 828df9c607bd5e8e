#include <fmt/chrono.h>

#include "container/plan/keys.hpp"
#include "container/plan/settings.hpp"
#include "container/plan/stages.hpp"
#include "container/plan/steps.hpp"
#include "container/plan/unpinned.hpp"
#include "foundation/text/text.hpp"

namespace cuimg {
namespace {

constexpr auto with_bytecode = "PYTHONPYCACHEPREFIX=/run/base/opt/bytecode";
constexpr auto needs_and_base = "/usr/share/cuimg/needs.json /run/base";

std::vector<Mount> builder_and_toolchain() { return {builder_mount(), bind_mount("", "/run/base", "toolchain")}; }

std::string link_cuda_libraries() {
  return name_scripts({"builder/image/cuda_libraries.py", "builder/image/loader.py"}) +
         " python3 -B /run/builder image.cuda_libraries";
}

// A library that the toolkit has too is kept once.
Steps install_wheels_once(const Recipe& recipe, const Lock& lock, const std::string& set_name) {
  auto steps = install_wheels(recipe, lock, set_name);
  const auto is_cuda = [](const Pin& pin) { return pin.name.starts_with("nvidia-"); };
  if (is_pinned(lock) ? std::ranges::any_of(lock.set(set_name).pins, is_cuda) : !steps.empty()) {
    for (auto& step : steps) {
      if (auto* run = std::get_if<step::Run>(&step)) {
        extend(*run, {{builder_mount()}, {link_cuda_libraries()}});
      }
    }
  }
  return steps;
}

bool starts_from_base(const Recipe& recipe, const Lock& lock) {
  return is_assembled(lock) ? recipe.runtime == recipe.base : !lock.runtime;
}

// An image that the recipe names stays as it is. So does a compiler that apt or dnf took to be there.
Steps remove_compilers(const Recipe& recipe, const Lock& lock) {
  if (!recipe.runtime.empty() || !starts_from_base(recipe, lock)) {
    return {};
  }
  std::string command = R"(rm -rf /usr/local/cuda*/bin/nvcc /usr/local/cuda*/nvvm/bin /usr/local/cuda*/lib64/stubs
    /usr/local/cuda*/targets/*/lib/stubs)";
  if (!compiles_at_first_use(recipe, lock) && recipe.runtime_packages.empty()) {
    command += R"(
    /usr/lib/gcc /usr/libexec/gcc /opt/rh/gcc-toolset-* /usr/bin/cc /usr/bin/c++ /usr/bin/gcc* /usr/bin/g++*
    /usr/bin/*-gcc* /usr/bin/*-g++* /usr/bin/*-c++ /usr/bin/clang*)";
  }
  return {step::Run{.commands = {command}}};
}

// The base's compiler fits only its own release of a distribution.
bool takes_compiler(const Recipe& recipe, const Lock& lock) {
  const auto& distro = lock.base.facts.distro;
  const bool fits = recipe.runtime.empty() || (lock.runtime && !distro.empty() && lock.runtime->facts.distro == distro);
  return compiles_at_first_use(recipe, lock) && !starts_from_base(recipe, lock) && fits;
}

// It skips what has bytecode already, so the large part is in a layer that builds share.
Steps compile_bytecode(const Recipe& recipe) {
  if (!recipe.is_application()) {
    return {};
  }
  return {step::Run{{builder_mount()},
                    {name_scripts({"builder/image/bytecode.py"}) + " python3 -B /run/builder image.bytecode"}}};
}

Stages required_stages(const Recipe& recipe, const Lock& lock) {
  Stages stages;
  Stage required{"required", "python", "What the wheel requires.",
                 install_system_packages(lock, pin_set::image_system)};
  required.steps += install_wheels_once(recipe, lock, pin_set::image);
  if (takes_compiler(recipe, lock)) {
    const auto list = fmt::format("/compiler-{}.txt", digest_of_data({"builder/image/compiler.py"}));
    stages.push_back(
        {"compiler",
         base_image(lock),
         "Triton and torch.compile call gcc and g++ at first use. This lists the files of the base's.",
         {step::User{"0"}, run_on_base(lock, {builder_mount()}, "", "/run/builder image.compiler list " + list),
          end_mounted_stage("cuimg.gcc", lock.base.facts.gcc)}});
    required.steps.emplace_back(
        step::Run{{builder_mount(), bind_mount("", "/run/base", "compiler")},
                  {fmt::format("python3 -B /run/builder image.compiler copy {} /run/base", list)}});
  } else {
    required.steps += remove_compilers(recipe, lock);
  }
  required.steps += compile_bytecode(recipe);
  return required.steps.empty() ? stages : stages += {required};
}

Steps install_built_wheel(const Recipe& recipe, const Lock& lock) {
  const auto wheels = bind_mount("/out/wheels", "/run/wheels", "compile");
  const step::Run libraries{builder_and_toolchain(),
                            {fmt::format("{} {}\n    {}", with_bytecode, link_cuda_libraries(), needs_and_base)}};
  if (is_pinned(lock) && !recipe.artifacts.empty() && !recipe.is_application()) {
    return {};
  }
  if (is_pinned(lock)) {
    auto run = run_uv({wheels}, "/usr/share/cuimg/wheels.txt");
    extend(run, libraries);
    return {run};
  }
  auto run = libraries;  // first, so that pip fetches no second copy
  auto [steps, flags] = torch_index_for(recipe, lock);
  auto beside = recipe.pip_packages;
  std::vector mounts{wheels};
  if (!recipe.requirements_files.empty()) {
    mounts.push_back(bind_mount("/out/requirements", "/run/requirements", "compile"));
    flags += " -r /run/requirements/requirements.txt";
  }
  extend(run, online({with_arguments("python3 -B /run/builder fetch.install /run/wheels" + flags,
                                     beside += lock.set(pin_set::torch).wanted)},
                     mounts));
  run.commands.push_back(link_cuda_libraries());
  return steps += {run};
}

// The files of `image.copy` and the artifacts.
Steps install_files(const Recipe& recipe) {
  if (!recipe.is_application() && recipe.artifacts.empty()) {
    return {};
  }
  return {step::Run{{builder_mount(), bind_mount("/out/files", "/run/files", "compile")},
                    {name_scripts({"builder/image/files.py", "builder/image/bytecode.py"}) +
                     " python3 -B /run/builder image.files /usr/share/cuimg/needs.json /run/files"}}};
}

Steps set_environment(const Recipe& recipe) {
  Steps steps;
  if (!recipe.image.env.empty()) {
    steps.emplace_back(step::Env{{recipe.image.env.begin(), recipe.image.env.end()}});
  }
  if (const auto folder = image_workdir(recipe); !folder.empty()) {
    steps.emplace_back(step::Workdir{folder});
  }
  return steps;
}

Stage final_stage(const Recipe& recipe, const Lock& lock) {
  const auto& runtime = lock.runtime ? *lock.runtime : lock.base;
  const auto created = fmt::format("{:%FT%TZ}", fmt::gmtime(static_cast<std::time_t>(lock.source.time)));
  Settings labels{{"org.opencontainers.image.title", recipe.name},
                  {"org.opencontainers.image.created", is_pinned(lock) ? created : ""},
                  {"org.opencontainers.image.base.name", runtime.facts.name},
                  {"org.opencontainers.image.base.digest", runtime.digest},
                  {"org.opencontainers.image.source",
                   text::contains(lock.source_name, "://") ? text::split(lock.source_name, " ").at(1) : ""},
                  {"org.opencontainers.image.revision", lock.source.commit},
                  {"cuimg.archs", text::join(to_strings(recipe.archs), " ")},
                  {"cuimg.recipe", lock.recipe}};
  std::erase_if(labels, [](const auto& label) { return label.second.empty(); });
  Stage image{
      stage::image, "installed", "", {step::Copy{"check", "/checked", "/usr/share/cuimg/"}, step::Label{labels}}};
  image.steps += set_environment(recipe);
  if (const auto& user = recipe.image.user.empty() ? runtime.user : recipe.image.user; !user.empty()) {
    image.steps.emplace_back(step::User{user});
  }
  if (recipe.image.entrypoint) {
    image.steps.emplace_back(step::Command{*recipe.image.entrypoint, true});
  }
  if (recipe.image.cmd) {
    image.steps.emplace_back(step::Command{*recipe.image.cmd});
  }
  return image;
}

}  // namespace

Stage python_stage(const Recipe& recipe, const Lock& lock) {
  Stage python{"python",
               starts_from_base(recipe, lock) ? base_image(lock) : runtime_image(lock),
               "What the wheel runs on. The build and the final image share it.",
               {step::User{"0"}}};
  if (lock.brings_python()) {
    python.steps += {add_tree("python.tar"), step::PrependPath{fmt::format("{}/bin", python_prefix)}};
  }
  // The build mounts this Python, so it may link only to a toolkit that the base has too.
  const bool shares_toolkit =
      recipe.runtime.empty() || recipe.runtime == recipe.base || recipe.runtime == runtime_sibling(recipe.base);
  python.steps += (shares_toolkit ? install_wheels_once : install_wheels)(recipe, lock, pin_set::torch);
  python.steps.push_back(end_mounted_stage("cuimg.python", lock.python_minor()));
  return python;
}

Stages image_stages(const Recipe& recipe, const Lock& lock) {
  auto stages = required_stages(recipe, lock);
  Stage installed{"installed",
                  stages.empty() ? "python" : "required",
                  "The wheel. The CUDA libraries that it requires are those that it was built against.",
                  {step::Copy{"compile", "/out/wheels.txt", "/usr/share/cuimg/"},
                   step::Copy{"compile", "/out/needs.json", "/usr/share/cuimg/"}}};
  installed.steps += install_built_wheel(recipe, lock);
  installed.steps += install_files(recipe);
  const step::Run isolate{
      builder_and_toolchain(),
      {fmt::format("{} python3 -B /run/builder image.isolate {} /plan.json", with_bytecode, needs_and_base),
       "touch /checked"}};
  const Stage check{
      "check",
      "installed",
      "The import check. It first removes all that the wheel does not require, and takes the driver's stubs for a "
      "driver.",
      {step::Copy{"compile", "/out/stubs", "/stubs"}, step::Copy{.source = "cuimg/plan.json", .target = "/"}, isolate}};
  return stages += {installed,
                    check,
                    {stage::checked, "scratch", "", {step::Copy{"check", "/checked", "/"}}},
                    final_stage(recipe, lock)};
}

}  // namespace cuimg
