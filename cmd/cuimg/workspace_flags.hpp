#pragma once

#include "command.hpp"
#include "context/workspace.hpp"
#include "matrix/cells.hpp"

namespace cuimg {

inline constexpr auto default_output = "dist";
inline constexpr auto engine_option = "--engine buildah|podman|docker";

// The arguments of every command that works on a recipe.
inline void declare_recipe(Arguments& arguments, std::string& recipe, WorkspaceOptions& options) {
  arguments.positional("RECIPE", recipe, "The recipe, a YAML file");
  arguments.flag("--offline", options.offline, "Use no network");
}

inline void declare_cells(Arguments& arguments, CellChoice& choice) {
  arguments.list_option("--cell CELL", choice, "A cell of the matrix, by its name or as KEY=VALUE; may be repeated");
}

inline void declare_engine(Arguments& arguments, WorkspaceOptions& options) {
  arguments.option(engine_option, options.engine, "The container engine; by default the first that works");
}

}  // namespace cuimg
