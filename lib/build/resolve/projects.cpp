#include <fmt/core.h>

#include <algorithm>

#include "build/resolve/locker.hpp"
#include "foundation/report/error.hpp"
#include "inputs/source/source.hpp"
#include "net/fetch/tree_writer.hpp"
#include "recipe/base/fitting.hpp"

namespace cuimg {
namespace {

void require_project(const Subproject& project, const fs::path& root) {
  const auto folder = TreeWriter{root}.locate(project.folder);
  const auto name = project.has_own_source() ? public_url(project.source.location) : project.folder;
  if (!fs::is_directory(folder)) {
    throw Error{ExitCode::bad_input, "source-not-found",
                fmt::format("the source has no folder '{}'", project.has_own_source() ? project.source.subdir : name),
                "correct the extension's path"};
  }
  if (fs::is_empty(folder)) {
    throw Error{ExitCode::failed, "missing-submodule", fmt::format("the extension's folder {} is empty", name),
                "run `git submodule update --init --recursive`, or take the source with `git:`"};
  }
  if (project.build.empty() && !is_python_project(folder)) {
    throw Error{ExitCode::failed, "not-a-project", fmt::format("{} has neither a setup.py nor a pyproject.toml", name),
                "name the project's own folder, or give the extension a `build` command"};
  }
}

bool is_the_same(const Subproject& one, const Subproject& other) {
  const auto address = [](const Subproject& project) {
    const auto url = fs::path{public_url(project.source.location) + "/"}.parent_path();
    return (url.extension() == ".git" ? url.parent_path() / url.stem() : url) / project.source.subdir / "";
  };
  return one.has_own_source() ? address(one) == address(other) : one.folder == other.folder;
}

}  // namespace

void Locker::fetch_project(Subproject& project, SourceTree& source) {
  if (project.has_own_source()) {
    const auto name = describe_source(project.source, m_recipe.file);
    const auto pin_in = [&](const Lock& lock) -> const ProjectPin* {
      const auto found = std::ranges::find(lock.projects, name, &ProjectPin::source_name);
      return found == lock.projects.end() ? nullptr : &*found;
    };
    const bool stays = m_previous && !moves("extensions") && !moves(fs::path{project.source_folder()}.filename());
    const auto* holder = stays && pin_in(*m_previous) != nullptr ? &*m_previous : sibling(pin_in);
    const auto given = m_options.extension_sources.find(name);
    const auto* kept = given != m_options.extension_sources.end() ? &given->second
                       : holder != nullptr                        ? &pin_in(*holder)->source
                                                                  : nullptr;
    if (kept == nullptr) {
      refuse_if_frozen(fmt::format("{} is not in the lock", name));
    }
    project.pin = kept != nullptr ? *kept : cuimg::pin_source(project.source, m_host.store);
    export_source(project.source, project.pin, m_host.store, source.root() / project.source_folder());
    for (const auto& patch : project.source.patches) {
      pin_patch(patch);
    }
  }
  require_project(project, source.root());
}

// What the requirements name is built first, unless the recipe lists it too.
void Locker::pin_projects(SourceTree& source) {
  auto& projects = source.projects = listed_projects(m_recipe);
  if (!m_recipe.is_application()) {
    return;
  }
  source.requirements = read_requirements_files(m_recipe, source.root(), python_of(m_recipe, m_lock.base.facts));
  std::ranges::copy(source.requirements.notes, std::back_inserter(source.notes));
  if (!m_recipe.extensions && m_recipe.build.empty() && !is_python_project(source.root() / m_recipe.source.subdir)) {
    projects.clear();
  }
  for (auto& project : projects) {
    at_line(m_recipe.file, project.line, [&] { fetch_project(project, source); });
  }
  std::ptrdiff_t place = 0;
  for (const auto& [required, line] : source.requirements.projects) {
    const auto same = std::ranges::find_if(projects, std::bind_front(is_the_same, required));
    if (same != projects.end()) {
      same->extras = required.extras;
      continue;
    }
    auto project = required.has_own_source() ? with_own_source(required.source, projects) : required;
    project.extras = required.extras;
    at_line(shown_path(m_recipe, line.file), line.line, [&] { fetch_project(project, source); });
    projects.insert(projects.begin() + place++, std::move(project));
  }
  for (const auto& project : projects) {
    const auto name = project.has_own_source() ? describe_source(project.source, m_recipe.file) : "";
    m_lock.projects.push_back({project.folder, name, project.pin, project.extras});
  }
  if (m_previous &&
      !std::ranges::equal(m_lock.projects, m_previous->projects, {}, &ProjectPin::folder, &ProjectPin::folder)) {
    refuse_if_frozen("the requirements name other projects than the lock");
  }
}

}  // namespace cuimg
