#include "nightly/upstream.hpp"

#include "build/preflight.hpp"
#include "files/sha256.hpp"
#include "lock/format.hpp"

namespace cuimg {
namespace {

// A folder has no commit, and its files are no part of a lock.
std::string hash_of_folder(Workspace& cell, const SourcePin& pin, const fs::path& output) {
  const TempDir scratch{cell.store().home() / "tmp"};
  const auto& recipe = cell.recipe();
  export_source(recipe.source, pin, cell.store(), scratch / "source",
                {fs::weakly_canonical(lock_path(recipe.file)), fs::weakly_canonical(fs::absolute(output))});
  return tree_hash(scratch / "source");
}

}  // namespace

Upstream::Upstream(const NightlyOptions& options) : m_output{options.workspace.output} {
  m_lock_options.nightly = options.date;
  m_lock_options.save = false;
}

void Upstream::ask(Workspace& cell) {
  if (m_failure) {
    throw Error{*m_failure};
  }
  if (m_lock_options.source) {
    return;
  }
  const auto& recipe = cell.recipe();
  cell.progress().stage("Looking at the source of " + recipe.name);
  try {
    at_line(recipe, "source", [&] {
      const auto pin = pin_source(recipe.source, cell.store());
      m_id =
          recipe.source.kind == SourceSpec::Kind::path ? hash_of_folder(cell, pin, m_output) : pin.commit + pin.sha256;
      m_lock_options.source = pin;
    });
  } catch (const Error& error) {
    m_failure = error;
    throw;
  }
}

std::string Upstream::inputs_of(Workspace& cell) {
  ask(cell);
  auto start = Locker{cell, m_users_lock}.previous().value_or(Lock{});
  start.recipe = checksum(cell.recipe());
  start.source_name = m_id;
  start.source = m_lock_options.source.value();
  start.nightly.clear();
  return sha256(to_yaml(start));
}

std::optional<Lock> Upstream::lock(Workspace& cell, Report& report) {
  ask(cell);
  return lock_and_check(cell, m_lock_options, report);
}

}  // namespace cuimg
