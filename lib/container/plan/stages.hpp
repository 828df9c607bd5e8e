#pragma once

#include "container/plan/plan.hpp"
#include "recipe/lock/lock.hpp"
#include "recipe/recipe.hpp"

// The stages of a build. They read every input from a context with this layout:
//   cuimg/  the builder, the launcher and plan.json     packages/SET/  the files of a set, and pins.txt
//                                                       packages/SET-large/  those with layers of their own
//   source/  the patched source                         python.tar, sysroot.tar, uv/uv
// The other forms of a build are made from these stages, by changing where the inputs come from.
namespace cuimg {

// The stages that can be asked for: the compile stage's results as files, the import check, and the final image.
namespace stage {
inline constexpr auto wheel = "wheel";
inline constexpr auto checked = "checked";
inline constexpr auto image = "image";
}  // namespace stage

// toolchain, compile and wheel. `variables` are set for the compile's command alone.
[[nodiscard]] Stages compile_stages(const Recipe& recipe, const Lock& lock, const std::string& variables = {});

[[nodiscard]] Stage python_stage(const Recipe& recipe, const Lock& lock);

// compiler and required, if the image needs more than Python and the wheel; then installed, check, checked and image.
[[nodiscard]] Stages image_stages(const Recipe& recipe, const Lock& lock);

// runtime and devel: an assembled base. `root` is the start of the first, which brings the distribution and the
// toolkit's runtime libraries.
[[nodiscard]] Stages base_stages(const Lock& lock, Stage root);

// The same on the tar files that cuimg makes.
[[nodiscard]] Stages base_stages(const Lock& lock);

// All stages but the base's, in order. A pure function of its arguments.
[[nodiscard]] inline Stages plan_build(const Recipe& recipe, const Lock& lock, const std::string& variables = {}) {
  Stages stages{python_stage(recipe, lock)};
  return (stages += compile_stages(recipe, lock, variables)) += image_stages(recipe, lock);
}

// The Dockerfile of such a context.
[[nodiscard]] std::string context_dockerfile(const Recipe& recipe, const Lock& lock);

}  // namespace cuimg
