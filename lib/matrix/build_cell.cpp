#include "matrix/build_cell.hpp"

#include <nlohmann/json.hpp>

#include "build/preflight.hpp"
#include "matrix/run_cells.hpp"

namespace cuimg {

void build_cell(const Recipe& recipe, const CellOptions& options, Report& report, Progress& progress) {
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
  record_failure(report, [&] {
    Workspace workspace{recipe, options.workspace, progress};
    at_line(recipe, "platform", [&] { require_host(recipe.platform, "the build"); });
    if (const auto lock = lock_and_check(workspace, options.lock, report)) {
      build(workspace, *lock, build_options, report);
    }
  });
  replace_file(build_options.output / "report.json", report.to_json());
}

void build_cells(const Cells& cells, const CellOptions& options, Report& report, Progress& progress) {
  Engine::check_name(options.workspace.engine);
  const auto build_one = [&](const Recipe& cell, Report& own) { build_cell(cell, options, own, progress); };
  run_cells(cells, build_one, report, progress);
  const auto& first = cells.front().recipe;
  if (first.cell.empty()) {
    return;
  }
  if (!has_error(report.findings())) {
    record_failure(report, [&] { drop_former_cells(first.file, options.lock); });
  }
  make_output_folder(options.workspace.output);
  replace_file(options.workspace.output / "report.json", report.to_json());
}

void make_output_folder(const fs::path& output) {
  if (!fs::exists(output)) {
    write_file(output / ".gitignore", "*\n");
  }
}

}  // namespace cuimg
