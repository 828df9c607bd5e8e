#include "reproduce/reproduce.hpp"

#include "matrix/run_cells.hpp"
#include "workspace_flags.hpp"

namespace cuimg {
namespace {

class ReproduceCommand : public Command {
public:
  [[nodiscard]] Help help() const override {
    return {"reproduce",
            "Build again from the lock with no cache, and compare",
            {"cuimg reproduce recipe.yaml", "cuimg reproduce recipe.yaml --against their-dist"}};
  }

  void declare(Arguments& arguments) override {
    declare_recipe(arguments, m_recipe, m_options);
    declare_cells(arguments, m_cells);
    declare_engine(arguments, m_options);
    arguments.option("--against DIR", m_against,
                     "The output folder of an earlier build; by default an ordinary build is made first");
  }

  void run(Report& report, Progress& progress) override {
    m_options.output = m_against.empty() ? default_output : m_against;
    const auto again = [&](const Recipe& cell, Report& own) {
      reproduce(cell, m_options, m_against.empty() ? fs::path{} : cell_folder(m_against, cell), own, progress);
    };
    run_cells(load_cells(m_recipe, m_cells), again, report, progress);
  }

private:
  std::string m_recipe;
  CellChoice m_cells;
  std::string m_against;
  WorkspaceOptions m_options;
};

}  // namespace

std::unique_ptr<Command> make_reproduce_command() { return std::make_unique<ReproduceCommand>(); }

}  // namespace cuimg
