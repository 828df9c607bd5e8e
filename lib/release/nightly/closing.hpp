#pragma once

#include <string>
#include <vector>

#include "release/nightly/options.hpp"
#include "release/nightly/tally.hpp"
#include "release/publish/runs.hpp"

namespace cuimg {

// How a run went for one recipe.
struct RecipeOutcome {
  std::string name;
  std::vector<std::string> matrix;  // the names of all its cells, chosen or not
  std::vector<CellOutcome> cells;
};

// After the wheels: sets the images' tags, removes what has expired, and enters the run into the grid. It also
// finishes for an earlier run that was killed. The report gets `images` and `dropped`.
void close_run(const std::vector<RecipeOutcome>& recipes, const NightlyOptions& options, Tally& tally, Report& report);

}  // namespace cuimg
