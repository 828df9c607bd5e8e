#include <algorithm>

#include "build/matrix/run_cells.hpp"
#include "build/preflight.hpp"
#include "recipe_flags.hpp"

namespace cuimg {
namespace {

class CheckCommand : public Command {
public:
  [[nodiscard]] Help help() const override {
    return {"check",
            "Check a recipe and its source for errors, without building",
            {"cuimg check recipe.yaml", "cuimg check recipe.yaml --offline --json"}};
  }

  void declare(Arguments& arguments) override { m_recipe.declare(arguments); }

  void run(Report& report, Progress& progress) override {
    Preflight preflight{m_recipe.host, progress};
    const auto check = [&](const Recipe& cell, Report& own) {
      preflight.judge(cell, own);
      if (!has_error(own.findings())) {
        const bool whole = std::ranges::count(own.findings(), "not-checked", &Finding::id) == 0;
        own.say((whole ? "found no error in " : "found no error in what could be checked of ") + m_recipe.file);
      }
    };
    run_cells(m_recipe.cells(report), check, report, progress);
  }

private:
  RecipeFlags m_recipe;
};

}  // namespace

std::unique_ptr<Command> make_check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace cuimg
