#include "release/nightly/cell.hpp"

#include <fmt/core.h>

#include <set>

#include "build/context/source_tree.hpp"
#include "build/matrix/build_cell.hpp"
#include "foundation/files/sha256.hpp"
#include "foundation/text/text.hpp"
#include "recipe/lock/format.hpp"
#include "release/nightly/same_wheel.hpp"
#include "release/publish/image_tags.hpp"
#include "wheel/smoke/result.hpp"
#include "wheel/smoke/run.hpp"

namespace cuimg {
namespace {

std::string hash_of_tests(const Recipe& recipe) {
  const auto script = recipe.smoke_script.empty() ? "" : read_file(recipe.smoke_script);
  return sha256(text::join(recipe.smoke_imports, " ") + "\n" + script);
}

// After these no later try can publish this wheel, so the next plan must make another.
bool spoils_the_wheel(const Error& error) {
  static const std::set<std::string> ids{"already-published", "bad-bundle", "bad-wheel", "nothing-to-publish"};
  return ids.contains(error.finding().id);
}

Error waiting_for_gpu(const fs::path& folder) {
  return {ExitCode::unavailable, "no-gpu",
          "this host has no usable GPU, so the wheel is left unpublished in " + folder.string(),
          fmt::format("copy {} to a GPU host, run `sh smoke/run` there, copy its result.json back, and run this "
                      "again; or pass --allow-unverified",
                      (folder / "smoke").string())};
}

Error failed_on_gpu(const fs::path& folder) {
  Finding cause{
      .id = "smoke-failed", .message = "the smoke test failed", .fix = "read " + (folder / "smoke/smoke.log").string()};
  if (const auto run = read_smoke_result(folder / "smoke").value_or(result::Smoke{}).run; run && !run->card.empty()) {
    const auto& [kernel, load, script] = run->steps;
    cause.message += " on " + run->card + (run->problem.empty() ? "" : ": " + run->problem);
    cause.evidence = {"the test kernel: " + kernel, "loading the wheel's kernels: " + load, "the script: " + script};
  }
  return {ExitCode::failed, cause};
}

}  // namespace

NightlyCell::NightlyCell(Recipe recipe, fs::path folder, RunState& shared)
    : m_recipe{std::move(recipe)},
      m_shared{shared},
      m_folder{std::move(folder), shared.options.publish.dry_run},
      m_family{family_of(m_recipe)} {
  if (shared.options.does(Phase::plan) || shared.options.does(Phase::build)) {
    m_folder.require_replaceable();
  }
}

NightState NightlyCell::state() const { return m_folder.record() ? m_folder.record()->state : NightState::failed; }

std::string NightlyCell::date() const {
  return m_folder.is(NightState::unchanged) ? "" : m_folder.record().value_or(NightRecord{}).date;
}

const Finding& NightlyCell::cause() const {
  return m_folder.is(NightState::shared) ? m_folder.record().value().cause : m_cause;
}

std::optional<Error> NightlyCell::attempt(const std::function<void(Report&)>& work) {
  auto error = m_shared.tally.attempt(m_folder.path().filename(), work);
  if (error) {
    m_cause = error->finding();
    if (spoils_the_wheel(*error)) {
      m_folder.mark_failed(error->finding());
    }
  }
  return error;
}

void NightlyCell::plan(Upstream& upstream, const Holdings& holdings, const std::string& namesake,
                       const NightlyCell* twin) {
  const auto error = attempt([&](Report& report) {
    m_folder.note_torch_builds(m_recipe);
    if (!namesake.empty()) {
      throw Error{ExitCode::failed,
                  {.id = "same-wheel-name",
                   .message = fmt::format("its wheel would have the same name as that of the cell {}", namesake),
                   .fix = "exclude one of them: wheel names differ only by CUDA, torch, Python and platform",
                   .file = m_recipe.file,
                   .line = m_recipe.line_of("matrix")}};
    }
    make_plan(upstream, holdings, twin, report);
  });
  // An upstream that cannot be reached now takes nothing from the work of an earlier run.
  if (error && (!m_folder.is_under_way() || !namesake.empty())) {
    m_folder.mark_failed(error->finding());
  }
}

void NightlyCell::share_wheel_of(const NightlyCell& twin) {
  attempt([&](Report& /*report*/) {
    m_folder.mark_shared(
        {.id = "same-wheel", .message = fmt::format("the wheel of {} serves this cell too", twin.m_recipe.cell)});
  });
}

void NightlyCell::make_plan(Upstream& upstream, const Holdings& holdings, const NightlyCell* twin, Report& report) {
  const auto& options = m_shared.options;
  Host host{options.host, m_shared.progress};
  NightRecord wanted{
      .date = options.date, .inputs = upstream.inputs_of(m_recipe, host), .tests = hash_of_tests(m_recipe)};
  if (!options.images.empty()) {
    wanted.inputs = sha256(wanted.inputs + nightly_repository(options.images, m_recipe.name).name());
  }
  if (holdings.has_inputs(wanted.inputs)) {
    m_folder.mark_unchanged(wanted.inputs);
    return;
  }
  if (twin != nullptr) {
    share_wheel_of(*twin);
    return;
  }
  if (m_folder.is_under_way() && m_folder.record()->inputs == wanted.inputs &&
      m_folder.record()->tests == wanted.tests) {
    return;
  }
  // A wheel that has waited for its GPU run goes out before the next takes its place, or a busy upstream would never
  // let one through.
  if (has_wheel_to_publish() && m_folder.record()->inputs != wanted.inputs) {
    if (m_shared.publisher) {
      publish_wheel();
    }
    if (m_folder.is(NightState::built)) {
      return;
    }
  }
  if (const auto locked = upstream.lock(m_recipe, host, report)) {
    const auto& [lock, source] = *locked;
    // A server's file names tell nothing of the recipe or its lock, but the folder's record of an earlier run does.
    const bool may_be_same = !m_folder.record() || m_folder.record()->inputs == wanted.inputs;
    if (may_be_same && holdings.has_wheel_like(m_recipe.name, lock, source_id(lock.source, source.root()))) {
      m_folder.mark_unchanged(wanted.inputs);
    } else {
      m_folder.start_anew(wanted, to_yaml(lock));
    }
  }
}

bool NightlyCell::has_wheel_to_publish() const {
  const auto verdict = m_folder.is(NightState::built) ? m_folder.verdict() : "failed";
  return verdict == "passed" || (verdict != "failed" && m_shared.options.publish.allow_unverified);
}

void NightlyCell::carry_on() {
  const auto& options = m_shared.options;
  if (options.does(Phase::build) && m_folder.is(NightState::planned)) {
    build_wheel();
  }
  if (m_folder.is(NightState::built)) {
    if ((!options.does(Phase::smoke) || smoke_wheel()) && options.does(Phase::publish)) {
      publish_wheel();
    }
  } else if (m_cause.id.empty()) {
    tell_why_unbuilt();
  }
}

void NightlyCell::build_wheel() {
  const auto& options = m_shared.options;
  const auto record = m_folder.record().value();
  const auto error = attempt([&](Report& report) {
    report.results.nightly = {m_recipe.name, record.date, record.inputs};
    const CellOptions planned{options.host,
                              {.frozen = true, .file = m_folder.lock_file()},
                              {.make_image = !options.images.empty(), .sharing = options.sharing},
                              m_folder.path()};
    build_cell(m_recipe, planned, report, m_shared.progress);
    if (report.exit_code() != ExitCode::done || options.sharing.shard) {
      return;
    }
    const auto& wheels = report.results.wheels.value();
    if (wheels.empty()) {
      throw Error{ExitCode::bad_input, "nothing-to-publish", "a nightly is a wheel, and this recipe builds none",
                  "use `cuimg build` and `cuimg publish` for its image"};
    }
    // One GPU run is for all wheels of a build, so the first stands for them.
    m_folder.mark_built(wheels.front().sha256, push_image(report.results));
  });
  // What this host could not try, another can.
  if (error && error->code() != ExitCode::unavailable) {
    m_folder.mark_failed(error->finding());
  }
}

// Empty if the run makes no images.
NightlyImage NightlyCell::push_image(const result::All& built) const {
  const auto& target = m_shared.options.images;
  if (target.empty()) {
    return {};
  }
  m_shared.progress.stage("Pushing the image");
  return NightlyImages{target, m_recipe.name}.push(built, m_recipe.platform);
}

std::optional<NightlyImage> NightlyCell::image_to_publish() const {
  const auto& record = m_folder.record().value();
  const auto& target = m_shared.options.images;
  if (target.empty() || record.image_digest.empty()) {
    return std::nullopt;
  }
  return NightlyImage{nightly_repository(target, m_recipe.name).name(), record.image_variant, record.image_digest};
}

bool NightlyCell::smoke_wheel() {
  return !attempt([&](Report& report) {
    try {
      if (m_folder.verdict() != "passed") {
        run_smoke(m_folder.path(), report, m_shared.progress);
      }
    } catch (const Error& error) {
      if (error.code() == ExitCode::unavailable && m_shared.options.publish.allow_unverified) {
        return;
      }
      if (error.finding().id == "no-gpu") {
        throw waiting_for_gpu(m_folder.path());
      }
      throw;
    }
  });
}

void NightlyCell::publish_wheel() {
  attempt([&](Report& report) {
    if (m_folder.verdict() == "failed") {
      throw failed_on_gpu(m_folder.path());
    }
    const auto image = image_to_publish();
    const auto complete = [&](NightlyMark& mark) {
      mark.cell = m_recipe.cell;
      mark.family = m_family;
      mark.image = image;
    };
    if (!m_shared.options.images.empty() && !image) {
      report.add({.id = "not-built",
                  .severity = Severity::warning,
                  .message = "the wheel was built with no image",
                  .fix = "give --images to the build phase too"});
    }
    try {
      m_shared.publisher.value().publish(m_folder.path(), report, m_shared.progress, complete);
    } catch (const Error& error) {
      // A run beside this one came first, with a build that is not the same bytes.
      const auto inputs = m_folder.record().value().inputs;
      if (error.finding().id != "already-published" || !Holdings{m_shared.options.publish.target}.has_inputs(inputs)) {
        throw;
      }
      m_folder.mark_unchanged(inputs);
      return;
    }
    if (report.exit_code() == ExitCode::done) {
      std::ranges::copy(report.results.wheels.value(), std::back_inserter(m_shared.wheels));
      m_folder.mark(NightState::published);
    }
  });
}

// For a phase that finds the one before it undone, or failed on another machine.
void NightlyCell::tell_why_unbuilt() {
  attempt([&](Report& report) {
    const auto folder = m_folder.path().string();
    if (!m_folder.record()) {
      report.add({.id = "not-planned",
                  .message = folder + " has no plan",
                  .fix = "run --phase plan first, and copy its folder here"});
    } else if (m_folder.is(NightState::failed)) {
      report.add(m_folder.record()->cause);
    } else if (m_folder.is(NightState::planned) &&
               (m_shared.options.does(Phase::smoke) || m_shared.options.does(Phase::publish))) {
      report.add({.id = "not-built",
                  .message = folder + " has a plan but no wheel",
                  .fix = "run --phase build first, and copy its folder here"});
    }
  });
}

}  // namespace cuimg
