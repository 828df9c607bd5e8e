#include "release/nightly/nightly.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "build/matrix/build_cell.hpp"
#include "container/backend/home.hpp"
#include "foundation/report/bad_usage.hpp"
#include "foundation/text/text.hpp"
#include "release/nightly/cell.hpp"
#include "release/nightly/closing.hpp"
#include "release/nightly/names.hpp"
#include "release/nightly/same_wheel.hpp"

namespace cuimg {
namespace {

// A line of the table.
struct NightEntry {
  Cell cell;
  fs::path folder;
  std::optional<NightlyCell> work;  // absent if the cell is impossible, or its folder was refused
  Finding reason;                   // then: why

  [[nodiscard]] NightState state() const {
    return work ? work->state() : cell.impossible ? NightState::impossible : NightState::failed;
  }

  [[nodiscard]] const Finding& cause() const { return work ? work->cause() : reason; }

  // For the grid, where a cell that is still on its way when the run ends either waits for a GPU or has failed.
  [[nodiscard]] CellOutcome outcome() const {
    static const std::set<std::string> lack_of_gpu{"no-gpu", "smoke-partial", "unverified-wheel"};
    const bool is_under_way = state() == NightState::planned || state() == NightState::built;
    return {cell.recipe.cell,
            !is_under_way                      ? to_string(state())
            : lack_of_gpu.contains(cause().id) ? "waiting"
                                               : "failed",
            cause()};
  }
};

class NightlyRun {
public:
  NightlyRun(const NightlyOptions& options, Progress& progress) : m_options{options}, m_shared{options, progress} {
    if (options.does(Phase::plan) && !options.publish.dry_run) {
      make_output_folder(options.host.output);
      m_one_planner.emplace(options.host.output / ".cuimg-nightly");
    }
    if (options.does(Phase::plan)) {
      m_holdings.emplace(options.publish.target);
    }
    if (options.does(Phase::publish)) {
      m_shared.publisher.emplace(options.publish);
    }
  }

  // All cells are planned before any is built, so that a run that is cut leaves one date and one commit to go on with.
  void run(Report& report) {
    for (const auto& file : m_options.recipes) {
      m_shared.tally.attempt("", [&](Report& notes) { add_recipe(file, notes); });
    }
    for (auto& entry : m_entries) {
      if (entry.work) {
        carry_on(*entry.work);
      }
    }
    describe_cells(report);
    for (const auto& entry : m_entries) {
      outcome_of(entry.cell.recipe.name).cells.push_back(entry.outcome());
    }
    close_run(m_recipes, m_options, m_shared.tally, report);
    m_shared.tally.write_to(report);
  }

private:
  void add_recipe(const fs::path& file, Report& notes) {
    const auto torch = m_holdings ? online_torch_builds(true, notes) : planned_torch_builds(m_options.host.output);
    const auto cells = load_cells(file, {}, torch);
    auto earlier = namesakes(cells);  // also among those that are not chosen
    Upstream upstream{m_options.date};
    const auto chosen = choose_cells(cells, m_options.cells);
    auto& matrix = outcome_of(cells.front().recipe.name).matrix;
    std::ranges::transform(cells, std::back_inserter(matrix), [](const Cell& cell) { return cell.recipe.cell; });
    for (const auto& cell : chosen) {
      auto& entry = add_entry(cell);
      if (auto reason = cell.impossible) {
        entry.reason = *reason;
        reason->severity = Severity::note;
        reason->message = fmt::format("{} is skipped: {}", entry.folder.filename().string(), reason->message);
        notes.add(*reason);
        continue;
      }
      open_folder(entry);
      if (entry.work && m_holdings) {
        entry.work->plan(upstream, *m_holdings, earlier[cell.recipe.cell], twin_by_plan(*entry.work));
      }
    }
  }

  void open_folder(NightEntry& entry) {
    const auto open = [&](Report& /*notes*/) { entry.work.emplace(entry.cell.recipe, entry.folder, m_shared); };
    if (const auto error = m_shared.tally.attempt(entry.folder.filename(), open)) {
      entry.reason = error->finding();
    }
  }

  NightEntry& add_entry(const Cell& cell) {
    const auto& recipe = cell.recipe;
    const auto folder = m_options.host.output / full_name(recipe);
    if (const auto [owner, is_first] = m_owners.emplace(folder, recipe.file); !is_first) {
      throw bad_usage(
          fmt::format("{} and {} would both use {}", owner->second.string(), recipe.file.string(), folder.string()),
          "give each recipe a `name` of its own");
    }
    return m_entries.emplace_back(NightEntry{cell, folder});
  }

  RecipeOutcome& outcome_of(const std::string& name) {
    const auto known = std::ranges::find(m_recipes, name, &RecipeOutcome::name);
    return known == m_recipes.end() ? m_recipes.emplace_back(RecipeOutcome{name}) : *known;
  }

  // The first cell before `cell` in its family that `fits`.
  const NightlyCell* earlier_kin(const NightlyCell& cell, const std::function<bool(const NightlyCell&)>& fits) const {
    for (const auto& entry : m_entries) {
      if (entry.work && &*entry.work == &cell) {
        break;
      }
      if (entry.work && entry.work->family() == cell.family() && fits(*entry.work)) {
        return &*entry.work;
      }
    }
    return nullptr;
  }

  // Where this run will not see the other cell's new wheel, that is taken to be like the last one published.
  [[nodiscard]] const NightlyCell* twin_by_plan(const NightlyCell& cell) const {
    return earlier_kin(cell, [&](const NightlyCell& other) {
      const bool goes_by_index = other.state() == NightState::unchanged ||
                                 (other.state() == NightState::planned && !m_options.does(Phase::build));
      const auto builds = goes_by_index ? m_holdings.value().last_builds_of(cell.family())
                                        : std::vector<std::vector<std::string>>{other.wheel_names()};
      return std::ranges::any_of(builds,
                                 [&](const auto& names) { return serve_both(names, other.recipe(), cell.recipe()); });
    });
  }

  // A wheel that is built already gives way only to one that is published.
  void carry_on(NightlyCell& cell) const {
    const auto* twin = earlier_kin(cell, [&](const NightlyCell& other) {
      const bool gives_way = cell.state() == NightState::planned ||
                             (cell.state() == NightState::built && other.state() == NightState::published);
      return gives_way && serve_both(other.wheel_names(), other.recipe(), cell.recipe());
    });
    twin == nullptr ? cell.carry_on() : cell.share_wheel_of(*twin);
  }

  void describe_cells(Report& report) const {
    std::size_t width = 0;
    for (const auto& entry : m_entries) {
      width = std::max(width, entry.folder.string().size());
    }
    auto& cells = report.results.nightly_cells.emplace();
    for (const auto& entry : m_entries) {
      const auto& recipe = entry.cell.recipe;
      const auto date = entry.work ? entry.work->date() : "";
      const auto& cause = entry.cause().id;
      cells.push_back({recipe.file, recipe.name, recipe.cell, entry.folder, std::string{recipe.platform.name},
                       to_string(entry.state()), date, cause});
      const auto line =
          fmt::format("{:{}}  {:10}  {:8}  {}", entry.folder.string(), width, to_string(entry.state()), date, cause);
      report.say(std::string{text::trim(line)});
    }
    for (const auto& wheel : m_shared.wheels) {
      report.say("published " + fs::path{wheel.path}.filename().string());
    }
    report.results.dry_run = m_options.publish.dry_run;
    report.results.wheels = m_shared.wheels;
  }

  const NightlyOptions& m_options;
  RunState m_shared;
  std::optional<FileLock> m_one_planner;
  std::optional<Holdings> m_holdings;
  std::vector<NightEntry> m_entries;
  std::vector<RecipeOutcome> m_recipes;
  std::map<fs::path, fs::path> m_owners;  // recipe files by folder
};

}  // namespace

void run_nightly(const NightlyOptions& options, Report& report, Progress& progress) {
  check_nightly_options(options);
  if (options.does(Phase::plan) || options.does(Phase::build)) {
    require_usable_home(cuimg_home());
  }
  NightlyRun{options, progress}.run(report);
}

}  // namespace cuimg
