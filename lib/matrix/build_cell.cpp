#include "matrix/build_cell.hpp"

#include <nlohmann/json.hpp>

#include "build/preflight.hpp"
#include "matrix/cells.hpp"

namespace cuimg {

std::optional<Lock> build_cell(const Recipe& recipe, const CellOptions& options, Report& report, Progress& progress) {
  auto build_options = options.build;
  if (build_options.output.empty()) {
    build_options.output = cell_folder(options.workspace.output, recipe);
  }
  build_options.log = build_options.output / "build.log";
  build_options.compile.jobs = recipe.jobs;

  report.set("wheels", nlohmann::ordered_json::array());
  if (!recipe.cell.empty()) {
    report.set("cell", {{"name", recipe.cell}, {"keys", recipe.cell_keys}});
  }
  make_output_folder(options.workspace.output);
  std::optional<Lock> lock;
  record_failure(report, [&] {
    Workspace workspace{recipe, options.workspace, progress};
    at_line(recipe, "platform", [&] { require_host(recipe.platform, "the build"); });
    lock = lock_and_check(workspace, options.lock, report);
    if (lock) {
      build(workspace, *lock, build_options, report);
    }
  });
  replace_file(build_options.output / "report.json", report.to_json());
  return lock;
}

void make_output_folder(const fs::path& output) {
  if (!fs::exists(output)) {
    write_file(output / ".gitignore", "*\n");
  }
}

}  // namespace cuimg
