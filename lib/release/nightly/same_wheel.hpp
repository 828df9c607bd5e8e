#pragma once

#include <string>
#include <vector>

#include "recipe/recipe.hpp"

// Whether a wheel is abi3, or links to torch, shows only once it is built. From then on its name tells.
namespace cuimg {

// A hash that cells have in common if they differ only in the release of Python or of torch.
[[nodiscard]] std::string family_of(const Recipe& cell);

// Whether the wheels of one build serve both of these cells of its family.
[[nodiscard]] bool serve_both(const std::vector<std::string>& wheel_names, const Recipe& one, const Recipe& other);

}  // namespace cuimg
