#include "build/shell/shell.hpp"

#include <fmt/core.h>

#include "foundation/report/bad_usage.hpp"
#include "recipe_flags.hpp"

namespace cuimg {
namespace {

class ShellCommand : public Command {
public:
  [[nodiscard]] Help help() const override {
    return {"shell",
            "Open a shell in the build environment",
            {"cuimg shell recipe.yaml", "cuimg shell recipe.yaml -- nvcc --version"}};
  }

  void declare(Arguments& arguments) override {
    m_recipe.declare_with_engine(arguments);
    arguments.command_line("COMMAND", m_shell.command, "After --, a command to run in place of a shell");
    arguments.option("-o,--output DIR", m_output,
                     "The output folder of a failed build, whose failing command goes in the shell's history");
    arguments.flag("--network", m_shell.network, "Give the container the host's network");
  }

  void run(Report& report, Progress& progress) override {
    require_usage(!m_recipe.host.offline || !m_shell.network, "--offline and --network contradict each other",
                  "remove one of them");
    m_recipe.host.output = m_output;
    const auto recipe = load_one_cell(m_recipe.file, m_recipe.choice, m_recipe.torch(report));
    Host host{m_recipe.host, progress};
    m_shell.log = cell_folder(m_output, recipe) / "build.log";
    m_shell.keep_stdout = json;
    const int status = enter_shell(recipe, host, m_shell);
    report.results.status = status;
    if (status != 0) {
      throw Error{static_cast<ExitCode>(status), "command-failed",
                  fmt::format("the command ended with status {}", status), "see the command's output"};
    }
  }

private:
  RecipeFlags m_recipe;
  std::string m_output = default_output;
  ShellOptions m_shell;
};

}  // namespace

std::unique_ptr<Command> make_shell_command() { return std::make_unique<ShellCommand>(); }

}  // namespace cuimg
