#include "build/preflight.hpp"
#include "matrix/run_cells.hpp"
#include "workspace_flags.hpp"

namespace cuimg {
namespace {

class CheckCommand : public Command {
public:
  [[nodiscard]] Help help() const override {
    return {"check",
            "Tell whether a recipe can build, without building",
            {"cuimg check recipe.yaml", "cuimg check recipe.yaml --offline --json"}};
  }

  void declare(Arguments& arguments) override {
    declare_recipe(arguments, m_recipe, m_options);
    declare_cells(arguments, m_cells);
  }

  void run(Report& report, Progress& progress) override {
    Preflight preflight{m_options, progress};
    const auto check = [&](const Recipe& cell, Report& own) {
      preflight.judge(cell, own);
      if (!has_error(own.findings())) {
        own.say("found no error in " + m_recipe);
      }
    };
    run_cells(load_cells(m_recipe, m_cells), check, report, progress);
  }

private:
  std::string m_recipe;
  CellChoice m_cells;
  WorkspaceOptions m_options;
};

}  // namespace

std::unique_ptr<Command> make_check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace cuimg
