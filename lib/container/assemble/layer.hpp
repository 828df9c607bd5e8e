#pragma once

#include <string>
#include <vector>

#include "foundation/files/files.hpp"

namespace cuimg {

// Packs a tree into a tar file that depends on nothing but its names, contents, links and executable bits.
void pack_layer(const fs::path& tree, const fs::path& tar);

// Spreads the tree's files evenly over the tar files `names` in `folder`. Each has all folders.
void pack_layers(const fs::path& tree, const fs::path& folder, const std::vector<std::string>& names);

// Runs a module of the builder with the host's Python, as a Dockerfile that fetches its inputs does in a container.
void run_builder(const std::vector<std::string>& arguments);

}  // namespace cuimg
