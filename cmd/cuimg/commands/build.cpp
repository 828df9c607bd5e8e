#include <nlohmann/json.hpp>

#include "build_flags.hpp"
#include "matrix/build_cell.hpp"
#include "matrix/run_cells.hpp"
#include "workspace_flags.hpp"

namespace cuimg {
namespace {

class BuildCommand : public Command {
public:
  [[nodiscard]] Help help() const override {
    return {"build",
            "Build a recipe into a wheel and an image",
            {"cuimg build recipe.yaml", "cuimg build recipe.yaml --locked --offline -o wheels --json",
             "cuimg build recipe.yaml --cell python=3.12"}};
  }

  void declare(Arguments& arguments) override {
    declare_recipe(arguments, m_recipe, m_options);
    declare_cells(arguments, m_cells);
    declare_engine(arguments, m_options);
    arguments.option("-o,--output DIR", m_output, "The folder for the wheel, log and report");
    arguments.flag("--locked", m_lock_options.frozen, "Refuse a missing or stale lock");
    arguments.flag("--no-cache", m_no_cache, "Compile everything again, and still fill the cache");
    arguments.flag("--no-image", m_no_image, "Make the wheel only");
    m_sharing.declare(arguments);
  }

  void run(Report& report, Progress& progress) override {
    report.set("wheels", nlohmann::ordered_json::array());
    m_options.output = m_output;
    const CellOptions options{
        m_options,
        m_lock_options,
        {.compile = {.read_cache = !m_no_cache}, .make_image = !m_no_image, .sharing = m_sharing.value()}};
    const auto cells = load_cells(m_recipe, m_cells);
    Engine::check_name(m_options.engine);
    run_cells(
        cells, [&](const Recipe& cell, Report& own) { build_cell(cell, options, own, progress); }, report, progress);
    if (!cells.front().recipe.cell.empty()) {
      if (!has_error(report.findings())) {
        record_failure(report, [&] { drop_former_cells(m_recipe, m_lock_options); });
      }
      make_output_folder(m_output);
      replace_file(m_options.output / "report.json", report.to_json());
    }
  }

private:
  std::string m_recipe;
  CellChoice m_cells;
  std::string m_output = default_output;
  WorkspaceOptions m_options;
  LockOptions m_lock_options;
  SharingFlags m_sharing;
  bool m_no_cache = false;
  bool m_no_image = false;
};

}  // namespace

std::unique_ptr<Command> make_build_command() { return std::make_unique<BuildCommand>(); }

}  // namespace cuimg
