#pragma once

#include <string>

#include "lock/lock.hpp"
#include "recipe/recipe.hpp"

namespace cuimg {

inline constexpr auto python_prefix = "/opt/python";

// The stages that can be asked for: the compile stage's results as files, the import check, and the final image.
namespace stage {
inline constexpr auto wheel = "wheel";
inline constexpr auto checked = "checked";
inline constexpr auto image = "image";
}  // namespace stage

// A pure function of its arguments.
[[nodiscard]] std::string render_dockerfile(const Recipe& recipe, const Lock& lock);

// Its stage `python`, and its stage `compile` up to the RUN that compiles.
[[nodiscard]] std::string render_compile_environment(const Recipe& recipe, const Lock& lock);

// The Dockerfile of an assembled base, with the stages `runtime` and `devel`.
[[nodiscard]] std::string render_base_dockerfile(const Lock& lock);

// The images that the recipe's Dockerfile starts from.
[[nodiscard]] std::string base_image(const Lock& lock);
[[nodiscard]] std::string runtime_image(const Lock& lock);

}  // namespace cuimg
