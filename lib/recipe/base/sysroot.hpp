#pragma once

#include <string>
#include <vector>

#include "recipe/base/facts.hpp"
#include "recipe/recipe.hpp"

namespace cuimg {

// conda-forge's packages with which the base's gcc builds for glibc 2.28. Empty if the build is for the base's own
// glibc, as it is by default where it may link the distribution's libraries, which need that one.
[[nodiscard]] std::vector<std::string> sysroot_packages(const Recipe& recipe, const BaseFacts& base,
                                                        bool adds_system_libraries);

}  // namespace cuimg
