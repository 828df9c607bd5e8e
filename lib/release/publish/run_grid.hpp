#pragma once

#include <string>

#include "release/publish/runs.hpp"

namespace cuimg {

inline constexpr auto causes_key = "causes.html";

// For each recipe, its rule of expiry and a table of cells by night, as HTML. A cell with a cause links to it.
[[nodiscard]] std::string run_grids(const Nights& nights);

// The page that has each of those causes once.
[[nodiscard]] std::string causes_page(const Nights& nights);

}  // namespace cuimg
