#include "build/matrix/table.hpp"
#include "recipe_flags.hpp"

namespace cuimg {
namespace {

class MatrixCommand : public Command {
public:
  [[nodiscard]] Help help() const override {
    return {"matrix",
            "List the cells of a recipe's build matrix, and mark the incompatible ones",
            {"cuimg matrix recipe.yaml", "cuimg matrix recipe.yaml --cell python=3.12 --json"}};
  }

  void declare(Arguments& arguments) override { m_recipe.declare(arguments); }

  void run(Report& report, Progress& /*progress*/) override { list_cells(m_recipe.cells(report), report); }

private:
  RecipeFlags m_recipe;
};

}  // namespace

std::unique_ptr<Command> make_matrix_command() { return std::make_unique<MatrixCommand>(); }

}  // namespace cuimg
