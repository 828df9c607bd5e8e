#include "build/reproduce/reproduce.hpp"

#include "build/matrix/run_cells.hpp"
#include "recipe_flags.hpp"

namespace cuimg {
namespace {

class ReproduceCommand : public Command {
public:
  [[nodiscard]] Help help() const override {
    return {"reproduce",
            "Rebuild from the lock with no cache, and compare the results",
            {"cuimg reproduce recipe.yaml", "cuimg reproduce recipe.yaml --against their-dist"}};
  }

  void declare(Arguments& arguments) override {
    m_recipe.declare_with_engine(arguments);
    arguments.option("--against DIR", m_against,
                     "The output folder of an earlier build; by default an ordinary build is made first");
  }

  void run(Report& report, Progress& progress) override {
    m_recipe.host.output = m_against.empty() ? default_output : m_against;
    const auto again = [&](const Recipe& cell, Report& own) {
      reproduce(cell, m_recipe.host, m_against.empty() ? fs::path{} : cell_folder(m_against, cell), own, progress);
    };
    run_cells(m_recipe.cells(report), again, report, progress);
  }

private:
  RecipeFlags m_recipe;
  std::string m_against;
};

}  // namespace

std::unique_ptr<Command> make_reproduce_command() { return std::make_unique<ReproduceCommand>(); }

}  // namespace cuimg
