#pragma once

#include "build/context/host.hpp"
#include "build/matrix/cells.hpp"
#include "command.hpp"

namespace cuimg {

inline constexpr auto default_output = "dist";
inline constexpr auto engine_option = "--engine buildah|podman|docker";

inline void declare_cells(Arguments& arguments, CellChoice& choice) {
  arguments.list_option("--cell CELL", choice, "A cell of the matrix, by its name or as KEY=VALUE; may be repeated");
}

inline void declare_engine(Arguments& arguments, HostOptions& options) {
  arguments.option(engine_option, options.engine, "The container engine; by default the first that works");
}

// The arguments of every command that works on a recipe's cells.
struct RecipeFlags {
  std::string file;
  CellChoice choice;
  HostOptions host;

  void declare(Arguments& arguments) {
    arguments.positional("RECIPE", file, "The recipe, a YAML file");
    arguments.flag("--offline", host.offline, "Use no network");
    declare_cells(arguments, choice);
  }

  void declare_with_engine(Arguments& arguments) {
    declare(arguments);
    declare_engine(arguments, host);
  }

  [[nodiscard]] TorchSource torch(Report& report, bool renew = false) const {
    return host.offline ? offline_torch_builds : online_torch_builds(renew, report);
  }

  [[nodiscard]] Cells cells(Report& report) const { return load_cells(file, choice, torch(report)); }
};

}  // namespace cuimg
