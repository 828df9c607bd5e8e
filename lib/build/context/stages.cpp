#include "build/context/stages.hpp"

#include <algorithm>

#include "build/context/cache_limit.hpp"
#include "build/context/engine_host.hpp"
#include "build/context/inputs.hpp"
#include "container/backend/stage_images.hpp"
#include "container/plan/stages.hpp"
#include "foundation/report/error.hpp"

namespace cuimg {
namespace {

// The host reads what the compile left, and an engine mounts it. The project's code could lead both to any file.
void remove_links_in(const fs::path& folder) {
  for (const auto& entry : std::vector<fs::directory_entry>{fs::directory_iterator{folder}, {}}) {
    if (entry.is_symlink()) {
      fs::remove(entry);
    } else if (entry.is_directory() && entry.path().filename() == "wheels") {
      remove_links_in(entry);
    }
  }
}

}  // namespace

StageRunner::StageRunner(const Recipe& recipe, const Lock& lock, SourceTree source, Host& host, fs::path log)
    : m_recipe{recipe},
      m_lock{lock},
      m_source{std::move(source)},
      m_host{host},
      m_parts{split_build(recipe, lock, mounts_images(host.backend.engine()))},
      m_log{std::move(log), host.progress} {}

Job StageRunner::prepare(CompileOptions options) {
  options = within_own_limits(std::move(options), m_host.backend.engine());
  write_compile_context(m_recipe, m_lock, m_source, options, m_host.store);
  make_shared(m_parts.shared);
  auto job = m_parts.compile;
  for (auto& copy : job.copies) {
    copy.first = m_source.context() / copy.first;
  }
  job.cache_limit = compile_cache_limit();
  return job;
}

void StageRunner::make_shared(const std::vector<SharedStage>& stages) {
  const auto is_made = [&](const SharedStage& shared) { return m_host.backend.has(shared.image); };
  for (const auto& shared : stages) {
    note_stage_image(m_host.backend.engine(), shared.image, shared.size);
  }
  if (std::ranges::all_of(stages, is_made)) {
    return;
  }
  if (!m_host.store.offline()) {
    trim_stage_images(m_host.backend.engine(), image_limit());
  }
  prepare_inputs(m_host, m_lock);
  write_packages(m_lock, m_source.context(), m_host.store);
  const FileLock made_once{m_host.store.home() / "stages.lock"};
  for (const auto& shared : stages) {
    if (!is_made(shared)) {
      m_host.progress.stage("Installing " + shared.installs);
      make({.name = shared.image, .stages = shared.stages, .target = shared.name});
    }
  }
}

void StageRunner::compile(Job job) {
  m_host.progress.stage("Preparing the compile");
  fs::remove_all(job.output = results());
  job.on_line = [this](std::string_view line) { m_log.take(line); };
  const auto outcome = m_host.backend.run(job);
  remove_links_in(results());
  if (outcome.status != 0) {
    fail(outcome.last_output);
  }
}

void StageRunner::check() {
  m_host.progress.stage("Installing the wheel and importing it");
  make({.stages = m_parts.check, .target = stage::checked, .fresh = true});
}

std::string StageRunner::build_image(const std::string& tag) {
  m_host.progress.stage("Installing the wheel and importing it");
  return make({.name = tag, .stages = m_parts.image, .target = stage::image, .fresh = true});
}

std::string StageRunner::make(Image image) {
  image.context = m_source.context();
  set_plain_modes(image.context);
  image.on_line = [this](std::string_view line) { m_log.take(line); };
  const auto outcome = m_host.backend.ensure(image);
  if (!outcome.succeeded) {
    fail(outcome.last_output);
  }
  return outcome.image_id;
}

void StageRunner::fail(const std::string& last_output) {
  throw Error{ExitCode::failed, cause_of_failure(m_log.file(), last_output, m_lock, m_host.backend.engine().name())};
}

}  // namespace cuimg
