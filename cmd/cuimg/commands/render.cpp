#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "build/preflight.hpp"
#include "check/check.hpp"
#include "context/context.hpp"
#include "context/inputs.hpp"
#include "matrix/run_cells.hpp"
#include "standalone/standalone.hpp"
#include "text/text.hpp"
#include "workspace_flags.hpp"

namespace cuimg {
namespace {

class RenderCommand : public Command {
public:
  [[nodiscard]] Help help() const override {
    return {"render",
            "Print a standalone Dockerfile, or write the full context that build uses",
            {"cuimg render recipe.yaml > Dockerfile", "cuimg render recipe.yaml -o context"}};
  }

  void declare(Arguments& arguments) override {
    declare_recipe(arguments, m_recipe, m_options);
    declare_engine(arguments, m_options);
    declare_cells(arguments, m_cells);
    arguments.option("-o,--output DIR", m_output, "The folder for the full context");
  }

  void run(Report& report, Progress& progress) override {
    m_options.output = m_output;
    const auto cells = load_cells(m_recipe, m_cells);
    if (m_output.empty()) {
      print_dockerfile(cells, report, progress);
      return;
    }
    run_cells(
        cells, [&](const Recipe& recipe, Report& its_report) { write_folder(recipe, its_report, progress); }, report,
        progress);
    report.set("context", m_output);
  }

private:
  std::optional<Lock> current_lock(const Recipe& recipe, Report& report, Progress& progress) const {
    Workspace workspace{recipe, m_options, progress};
    auto lock = Locker{workspace, {}}.previous();
    if (lock && lock->recipe != checksum(recipe)) {
      report.add({.id = "stale-lock",
                  .severity = Severity::warning,
                  .message = "the recipe has changed since it was locked, so the Dockerfile is not pinned",
                  .fix = fmt::format("run `cuimg lock {}`, and render again", text::shell_quote(m_recipe)),
                  .file = lock_path(recipe.file),
                  .cell = recipe.cell});
      lock.reset();
    }
    return lock;
  }

  void print_dockerfile(const Cells& cells, Report& report, Progress& progress) const {
    std::vector<StandaloneCell> possible;
    for (const auto& [recipe, impossible] : cells) {
      report.ignore(recipe.ignore);
      if (impossible) {
        auto finding = *impossible;
        finding.severity = std::ranges::all_of(cells, [](const Cell& cell) { return cell.impossible.has_value(); })
                               ? Severity::error
                               : Severity::note;
        report.add(finding);
        continue;
      }
      const auto& lock = possible.emplace_back(StandaloneCell{recipe, current_lock(recipe, report, progress)}).lock;
      report.add(check_stack(recipe, lock ? lock->base.facts : base_facts(recipe.base), std::nullopt));
    }
    if (possible.empty() || has_error(report.findings())) {
      return;
    }
    const auto standalone = render_standalone(possible);
    report.add(standalone.findings);
    report.set("dockerfile", standalone.dockerfile);
    report.say(std::string{text::trim(standalone.dockerfile)});
  }

  void write_folder(const Recipe& recipe, Report& report, Progress& progress) const {
    Workspace workspace{recipe, m_options, progress};
    if (const auto lock = lock_and_check(workspace, m_lock_options, report)) {
      // A registry's image is left for the engine to pull.
      lock->base_is_assembled() ? prepare_inputs(workspace, *lock) : fetch_packages(workspace, *lock, false);
      write_context(workspace, *lock, {.jobs = recipe.jobs});
      const auto folder = cell_folder(m_output, recipe);
      copy_context(workspace, folder);
      report.say("wrote " + folder.string());
    }
  }

  std::string m_recipe;
  std::string m_output;
  WorkspaceOptions m_options;
  CellChoice m_cells;
  LockOptions m_lock_options;
};

}  // namespace

std::unique_ptr<Command> make_render_command() { return std::make_unique<RenderCommand>(); }

}  // namespace cuimg
