#include "build/render/render.hpp"

#include "foundation/report/bad_usage.hpp"
#include "recipe_flags.hpp"

namespace cuimg {
namespace {

class RenderCommand : public Command {
public:
  [[nodiscard]] Help help() const override {
    return {"render",
            "Print a Dockerfile, or write one with its build context",
            {"cuimg render recipe.yaml > Dockerfile", "cuimg render recipe.yaml -o docker --thin",
             "cuimg render recipe.yaml -o context"}};
  }

  void declare(Arguments& arguments) override {
    m_recipe.declare_with_engine(arguments);
    arguments.option("-o,--output DIR", m_output, "The folder for the Dockerfile and every input");
    arguments.flag("--thin", m_thin,
                   "With -o, write a folder to commit: the Dockerfile fetches its inputs by their hashes");
  }

  void run(Report& report, Progress& progress) override {
    m_recipe.host.output = m_output;
    require_usage(!m_thin || !m_output.empty(), "--thin writes a folder", "name it with -o");
    const auto render = m_output.empty() ? render_dockerfile : m_thin ? render_thin_folders : render_contexts;
    render(m_recipe.cells(report), m_recipe.host, report, progress);
  }

private:
  RecipeFlags m_recipe;
  std::string m_output;
  bool m_thin = false;
};

}  // namespace

std::unique_ptr<Command> make_render_command() { return std::make_unique<RenderCommand>(); }

}  // namespace cuimg
