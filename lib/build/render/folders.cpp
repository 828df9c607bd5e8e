#include "build/context/context.hpp"
#include "build/context/inputs.hpp"
#include "build/matrix/run_cells.hpp"
#include "build/preflight.hpp"
#include "build/render/render.hpp"
#include "container/plan/stages.hpp"
#include "container/portable/forms.hpp"
#include "foundation/files/staged_folder.hpp"

namespace cuimg {
namespace {

// Fills `staged`, which is to become `folder`.
using Fill = void(const Recipe& recipe, const Locked& locked, Host& host, const fs::path& staged,
                  const fs::path& folder, Report& report);

void fill_context(const Recipe& recipe, const Locked& locked, Host& host, const fs::path& staged,
                  const fs::path& /*folder*/, Report& /*report*/) {
  const auto& [lock, source] = locked;
  if (lock.base_is_assembled()) {
    prepare_inputs(host, lock);
  } else {
    fetch_packages(host, lock, false);  // a registry's image is left for the engine to pull
  }
  write_compile_context(recipe, lock, source, {.jobs = recipe.jobs, .limit_log = true}, host.store);
  write_packages(lock, source.context(), host.store);
  fs::remove_all(source.context() / "out");  // the lock may have had a question for the project
  copy_whole_tree(source.context(), staged, fs::copy_options::copy_symlinks);
  write_file(staged / "Dockerfile", context_dockerfile(recipe, lock));
}

void fill_thin_folder(const Recipe& recipe, const Locked& locked, Host& /*host*/, const fs::path& staged,
                      const fs::path& folder, Report& report) {
  const auto& [lock, source] = locked;
  at_line(recipe, "platform", [&] { require_host(recipe.platform, "rendering the launcher"); });
  const auto options = completed({.jobs = recipe.jobs, .limit_log = true}, lock, source);
  const auto rendered = committed_form({recipe, lock}, options, fs::weakly_canonical(fs::absolute(folder)));
  report.add(rendered.findings);
  write_programs(staged / "cuimg", lock.platform);
  write_files(rendered.files, staged / "cuimg");
  write_file(staged / "Dockerfile", rendered.dockerfile);
}

void render_folders(const Cells& cells, const HostOptions& options, const std::vector<std::string>& names, Fill& fill,
                    Report& report, Progress& progress) {
  for (const auto& cell : cells) {
    if (!cell.impossible) {
      OutputFolder{cell_folder(options.output, cell.recipe)}.require_replaceable(names);
    }
  }
  const LockOptions lock_options;
  const auto render_cell = [&](const Recipe& recipe, Report& own) {
    Host host{options, progress};
    if (const auto locked = lock_and_check(recipe, host, lock_options, own)) {
      OutputFolder output{cell_folder(options.output, recipe)};
      StagedFolder staged{output};
      fill(recipe, *locked, host, staged.path(), output.path(), own);
      staged.publish("");
      own.say("wrote " + output.path().string());
    }
  };
  run_cells(cells, render_cell, report, progress);
  report.results.context = options.output.string();
}

}  // namespace

void render_contexts(const Cells& cells, const HostOptions& options, Report& report, Progress& progress) {
  render_folders(cells, options, {"Dockerfile", "cuimg", "packages", "python.tar", "source", "sysroot.tar", "uv"},
                 fill_context, report, progress);
}

void render_thin_folders(const Cells& cells, const HostOptions& options, Report& report, Progress& progress) {
  render_folders(cells, options, {"Dockerfile", "cuimg"}, fill_thin_folder, report, progress);
}

}  // namespace cuimg
