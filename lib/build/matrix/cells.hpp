#pragma once

#include <optional>
#include <string>
#include <vector>

#include "foundation/files/files.hpp"
#include "foundation/report/report.hpp"
#include "recipe/recipe.hpp"

namespace cuimg {

struct Cell {
  Recipe recipe;                      // with the cell's name and keys
  std::optional<Finding> impossible;  // why the tables rule it out; never set for a recipe with no matrix
};

using Cells = std::vector<Cell>;

// What `--cell` was given: names and KEY=VALUE conditions. Absent for all cells.
using CellChoice = std::optional<std::vector<std::string>>;

// The chosen cells of a recipe file, at least one, in the matrix's order. A recipe with no matrix is one cell with an
// empty name. A choice that fits no cell is `bad-usage`.
[[nodiscard]] Cells load_cells(const fs::path& file, const CellChoice& choice = {},
                               const TorchSource& torch = offline_torch_builds);

// The builds in the recipe's lock, unless `renew` or it has none: then those of the indexes.
[[nodiscard]] TorchSource online_torch_builds(bool renew, Report& report);

// As load_cells() chooses, among all the cells of one file.
[[nodiscard]] Cells choose_cells(Cells cells, const CellChoice& choice);

// For a command that works on one cell. A choice that leaves several is `bad-usage`.
[[nodiscard]] Recipe load_one_cell(const fs::path& file, const CellChoice& choice,
                                   const TorchSource& torch = offline_torch_builds);

// Where a build into `output` puts this cell's files: `output` itself if there is no matrix.
[[nodiscard]] fs::path cell_folder(const fs::path& output, const Recipe& recipe);

}  // namespace cuimg
