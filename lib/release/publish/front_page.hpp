#pragma once

#include <string>

#include "release/publish/catalog.hpp"

namespace cuimg {

// How to install each variant, the grid of the last runs, and each project's latest wheels.
[[nodiscard]] std::string front_page(const Catalog& catalog);

}  // namespace cuimg
