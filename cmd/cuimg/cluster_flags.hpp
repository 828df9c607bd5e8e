#pragma once

#include "recipe_flags.hpp"
#include "release/cluster/cluster_nightly.hpp"

namespace cuimg {

// The arguments of the commands that spread `cuimg nightly` over machines.
inline void declare_cluster_flags(Arguments& arguments, ClusterNightly& nightly, const std::string& target_help) {
  arguments.positionals("RECIPE", nightly.recipes, "The recipes");
  arguments.option("--to TARGET", nightly.target, target_help);
  arguments.option("--images PLACE", nightly.images, "Also publish each recipe's images, below oci://REGISTRY/PATH");
  declare_cells(arguments, nightly.cells);
  arguments.option("--keep N", nightly.keep, "Remove all but the last N nightlies of each cell");
  arguments.flag("--allow-unverified", nightly.allow_unverified,
                 "Also publish wheels that have not passed the smoke test");
  arguments.option("--shared-cache PLACE", nightly.shared_cache,
                   "A shared compile cache: a folder or s3://BUCKET/PREFIX");
  arguments.option("--shards N", nightly.shards, "Split each cell's compile across N jobs");
  arguments.option(engine_option, nightly.engine,
                   "The container engine of the build jobs; by default the first that works");
}

}  // namespace cuimg
