#include <algorithm>

#include "container/plan/layers.hpp"
#include "container/plan/stages.hpp"
#include "container/plan/steps.hpp"

namespace cuimg {
namespace {

// A package such as g++-11 brings no plain names. Those in /usr/local/bin stay in front if a recipe's packages bring
// the distribution's default gcc along.
Steps name_compilers(const Lock& lock) {
  if (lock.find(pin_set::base_system_devel, "g++") != nullptr ||
      std::ranges::count(lock.set(pin_set::base_system_devel).wanted, "g++") > 0) {
    return {};
  }
  return {link_gcc(lock.base.facts.gcc, {"/usr/bin", "/usr/local/bin"})};
}

}  // namespace

Stages base_stages(const Lock& lock, Stage root) {
  const auto& facts = lock.base.facts;
  const auto release = facts.distro.find_first_of("0123456789");
  root.name = "runtime";
  root.comment = facts.name + ", laid out and labelled as the nvidia/cuda images are.";
  root.steps +=
      {step::Env{{{"PATH", "/usr/local/cuda/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"},
                  {"CUDA_VERSION", facts.cuda},
                  {"NVIDIA_REQUIRE_CUDA", "cuda>=" + facts.cuda.substr(0, facts.cuda.rfind('.'))},
                  {"NVIDIA_VISIBLE_DEVICES", "all"},
                  {"NVIDIA_DRIVER_CAPABILITIES", "compute,utility"},
                  {"NV_CUDA_LIB_VERSION", facts.cuda}}},
       step::Label{{{"org.opencontainers.image.ref.name", facts.distro.substr(0, release)},
                    {"org.opencontainers.image.version", facts.distro.substr(release)}}},
       step::Run{.commands = {"ldconfig", "rm -f /var/cache/ldconfig/*"}}, step::Command{{"/bin/bash"}}};

  Stage devel{"devel", "runtime", "", install_system_packages(lock, pin_set::base_system_devel)};
  devel.steps += name_compilers(lock);
  devel.steps +=
      {add_tree("cuda-devel.tar"),
       step::Env{{{"NV_CUDA_CUDART_DEV_VERSION", facts.cuda}, {"LIBRARY_PATH", "/usr/local/cuda/lib64/stubs"}}}};
  return {root, devel};
}

Stages base_stages(const Lock& lock) {
  Stage root{.from = "scratch", .steps = {add_tree("root.tar")}};
  for (const auto& tar : toolkit_layers(lock)) {
    root.steps += {add_tree(tar), step::Pause{}};
  }
  root.steps.pop_back();
  return base_stages(lock, root);
}

}  // namespace cuimg
