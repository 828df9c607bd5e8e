#include <algorithm>

#include "build/matrix/lock_cells.hpp"
#include "recipe_flags.hpp"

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
    m_recipe.declare_with_engine(arguments);
    arguments.list_option("--update [NAME]", m_lock_options.update,
                          "Update every pin, or one: base, runtime, source, downloads, a package set or a package");
  }

  void run(Report& report, Progress& progress) override {
    const auto& names = m_lock_options.update;
    const bool moves_torch = names && (names->empty() || std::ranges::count(*names, "torch") > 0);
    const auto cells = load_cells(m_recipe.file, m_recipe.choice, m_recipe.torch(report, moves_torch));
    lock_cells(cells, m_recipe.host, m_lock_options, report, progress);
  }

private:
  RecipeFlags m_recipe;
  LockOptions m_lock_options;
};

}  // namespace

std::unique_ptr<Command> make_lock_command() { return std::make_unique<LockCommand>(); }

}  // namespace cuimg
