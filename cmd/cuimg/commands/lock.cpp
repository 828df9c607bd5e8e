#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "lock/moves.hpp"
#include "matrix/run_cells.hpp"
#include "resolve/locker.hpp"
#include "workspace_flags.hpp"

namespace cuimg {
namespace {

class LockCommand : public Command {
public:
  [[nodiscard]] Help help() const override {
    return {
        "lock",
        "Pin every input of a recipe",
        {"cuimg lock recipe.yaml", "cuimg lock recipe.yaml --update", "cuimg lock recipe.yaml --update setuptools"}};
  }

  void declare(Arguments& arguments) override {
    declare_recipe(arguments, m_recipe, m_options);
    declare_cells(arguments, m_cells);
    declare_engine(arguments, m_options);
    arguments.list_option("--update [NAME]", m_lock_options.update,
                          "Move every pin, or one: base, runtime, source, or a package");
  }

  void run(Report& report, Progress& progress) override {
    run_cells(
        load_cells(m_recipe, m_cells), [&](const Recipe& cell, Report& own) { lock_cell(cell, own, report, progress); },
        report, progress);
    if (!has_error(report.findings())) {
      drop_former_cells(m_recipe, m_lock_options);
    }
    report.set("lock", lock_path(m_recipe).string());
  }

private:
  // With no matrix, `own` is `whole`.
  void lock_cell(const Recipe& cell, Report& own, Report& whole, Progress& progress) const {
    Workspace workspace{cell, m_options, progress};
    progress.stage("Locking " + cell.name);
    Locker locker{workspace, m_lock_options};
    locker.pin_all();
    locker.save();

    auto moved = nlohmann::ordered_json::array();
    for (const auto& move : moves(locker.previous().value_or(locker.lock()), locker.lock())) {
      moved.push_back({{"kind", move.kind}, {"name", move.name}, {"from", move.from}, {"to", move.to}});
      whole.say(fmt::format("{}{}{}", cell.cell, cell.cell.empty() ? "" : ": ", to_string(move)));
    }
    const auto file = lock_path(m_recipe).string();
    own.say(locker.previous() && moved.empty() ? "no pin moved in " + file : "wrote " + file);
    own.set("moved", moved);
  }

  std::string m_recipe;
  CellChoice m_cells;
  WorkspaceOptions m_options;
  LockOptions m_lock_options;
};

}  // namespace

std::unique_ptr<Command> make_lock_command() { return std::make_unique<LockCommand>(); }

}  // namespace cuimg
