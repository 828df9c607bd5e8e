#pragma once

#include <string>
#include <vector>

#include "foundation/embedded/template.hpp"
#include "release/nightly/options.hpp"

namespace cuimg {

// A run of `cuimg nightly` whose phases are to be jobs on other machines.
struct ClusterNightly {
  std::vector<std::string> recipes;
  CellChoice cells;
  std::string target;
  std::string images;
  std::string keep;  // empty for the default of `cuimg nightly`
  bool allow_unverified = false;
  std::string shards = "1";
  std::string shared_cache;
  std::string engine;
};

// What `cuimg nightly --phase plan` would be given, but for the folder.
[[nodiscard]] NightlyOptions plan_options(const ClusterNightly& nightly);

// Throws for what would only fail later, in a job. `has_gpu` is whether the user gave `gpu_flag`.
void check_cluster_nightly(const ClusterNightly& nightly, bool has_gpu, const std::string& gpu_flag);

[[nodiscard]] std::size_t shard_count(const ClusterNightly& nightly);

// `recipes`, `plan_flags`, `build_flags` and `publish_flags` as shell words; `shards` if there are several.
[[nodiscard]] TemplateValues job_values(const ClusterNightly& nightly);

struct PlannedCell {
  std::string recipe;  // the file
  std::string cell;    // empty without a matrix
  std::string folder;  // its name in the work folder
};

// The cells of a plan that need jobs.
[[nodiscard]] std::vector<PlannedCell> cells_with_work(const result::All& plan);

}  // namespace cuimg
