#include "build/resolve/locker.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "foundation/files/sha256.hpp"
#include "foundation/names/project_name.hpp"
#include "foundation/report/bad_usage.hpp"
#include "foundation/report/error.hpp"
#include "foundation/text/text.hpp"
#include "inputs/source/address.hpp"
#include "inputs/source/source.hpp"
#include "net/oci/registry.hpp"
#include "recipe/base/definition.hpp"

namespace cuimg {
namespace {

LockFile& open_lock(const fs::path& recipe_file, const LockOptions& options) {
  const auto path = options.file.empty() ? lock_path(recipe_file) : options.file;
  auto& file = options.open_files->try_emplace(path, path).first->second;
  file.read();
  return file;
}

const ImagePin* image_named(const Lock& lock, const std::string& name) {
  return lock.base.facts.name == name                       ? &lock.base
         : lock.runtime && lock.runtime->facts.name == name ? &*lock.runtime
                                                            : nullptr;
}

}  // namespace

void drop_former_cells(const fs::path& recipe_file, const LockOptions& options) {
  std::set<std::string> names;
  std::ranges::transform(load_recipes(recipe_file), std::inserter(names, names.end()), &Recipe::cell);
  const auto is_former = [&](const auto& cell) { return !names.contains(cell.first); };
  if (auto& file = open_lock(recipe_file, options); !options.frozen && std::ranges::any_of(file.cells(), is_former)) {
    const FileLock turn{recipe_file};
    file.read();
    file.keep_only(names);
    file.write();
  }
}

Locker::Locker(const Recipe& recipe, Host& host, LockOptions options)
    : m_recipe{recipe},
      m_host{host},
      m_options{std::move(options)},
      m_file{open_lock(m_recipe.file, m_options)},
      m_lock{.recipe = checksum(m_recipe), .platform = m_recipe.platform, .torch_builds = m_recipe.torch_builds} {
  m_previous = m_file.find(m_recipe.cell, m_lock.recipe);
  if (!m_previous) {
    refuse_if_frozen(m_file.any() == nullptr ? "there is no lock" : "the lock is of other cells");
  } else if (m_previous->recipe != m_lock.recipe) {
    refuse_if_frozen("the recipe has changed since it was locked");
  }
  check_update_names();
}

bool Locker::moves(const std::string& name) const {
  const auto names_it = [&](const auto& given) {
    return normalize_project_name(given) == normalize_project_name(name);
  };
  return m_options.update && (m_options.update->empty() || std::ranges::any_of(*m_options.update, names_it));
}

void Locker::check_update_names() const {
  if (m_file.any() == nullptr || !m_options.update || !m_file.renewed().empty()) {
    return;
  }
  std::vector<std::string> known{"base", "runtime", "source", "downloads", "extensions", pin_set::sysroot};
  std::ranges::transform(m_file.any()->source.submodules, std::back_inserter(known), &SubmodulePin::path);
  for (const auto& cell : m_file.cells()) {
    for (const auto& project : cell.second.projects) {
      known.push_back(fs::path{Subproject{project.folder}.source_folder()}.filename());
    }
    for (const auto& [name, set] : cell.second.packages) {
      known.push_back(name);
      std::ranges::transform(set.pins, std::back_inserter(known), &Pin::name);
    }
  }
  std::ranges::sort(known);
  known.erase(std::unique(known.begin(), known.end()), known.end());
  for (const auto& given : *m_options.update) {
    if (std::ranges::find(known, normalize_project_name(given), normalize_project_name) == known.end()) {
      const auto near = text::nearest(given, known);
      throw bad_usage(fmt::format("the lock has no pin '{}'", given),
                      near ? fmt::format("did you mean '{}'?", *near)
                           : "name base, runtime, source, downloads, extensions, a package or a set of packages");
    }
  }
}

void Locker::refuse_if_frozen(const std::string& reason) const {
  if (m_options.frozen) {
    throw Error{
        ExitCode::failed,
        {.id = "stale-lock",
         .message = reason + ", and --locked was given",
         .fix = fmt::format("run `cuimg lock {}` and commit the lock", text::shell_quote(m_recipe.file.string())),
         .file = m_file.path()}};
  }
}

// During an update, only the cells that have had theirs count.
const Lock* Locker::sibling(const std::function<bool(const Lock&)>& fits) const {
  for (const auto& [cell, lock] : m_file.cells()) {
    if (cell != m_recipe.cell && lock.platform == m_lock.platform &&
        (!m_options.update || m_file.renewed().contains(cell)) && fits(lock)) {
      return &lock;
    }
  }
  return nullptr;
}

ImagePin Locker::pin_image(const std::string& key, const std::string& name, const ImagePin* previous) {
  if (previous != nullptr && previous->facts.name == name && m_previous->platform == m_lock.platform && !moves(key)) {
    auto kept = *previous;
    kept.facts.packages = base_facts(name).packages;  // knowledge of cuimg's, which a lock does not hold
    return kept;
  }
  refuse_if_frozen(fmt::format("{} is not in the lock", name));
  if (find_base_definition(name) != nullptr) {
    return {base_facts(name)};
  }
  auto reference = name;
  if (const auto* other = sibling([&](const Lock& lock) { return image_named(lock, name) != nullptr; })) {
    reference = name.substr(0, name.find('@')) + "@" + image_named(*other, name)->digest;
  }
  ImageInfo image;
  at_line(m_recipe, key, [&] { image = inspect_image(reference, m_host.store, m_lock.platform.name); });
  return {base_facts(name, image.env, image.labels), image.digest, image.user};
}

void Locker::pin_runtime() {
  const auto* previous = m_previous && m_previous->runtime ? &*m_previous->runtime : nullptr;
  if (find_base_definition(m_recipe.runtime) != nullptr) {
    if (m_recipe.runtime != m_recipe.base) {
      throw Error{ExitCode::bad_input, "invalid-recipe", "a built-in base can be the runtime of that same base only",
                  "remove `runtime`, or name an image"};
    }
  } else if (!m_recipe.runtime.empty()) {
    m_lock.runtime = pin_image("runtime", m_recipe.runtime, previous);
  } else if (const auto name = runtime_sibling(m_recipe.base); name && m_recipe.torch != "base") {
    const bool had_none = m_previous && m_previous->base.digest == m_lock.base.digest && previous == nullptr;
    if (had_none && !moves("runtime")) {
      return;
    }
    try {
      m_lock.runtime = pin_image("runtime", *name, previous);
    } catch (const Error& error) {
      // A mirror may hold the devel image alone. The final image is then the base with its compilers removed.
      if (error.finding().id != "image-not-found") {
        throw;
      }
    }
  }
}

void Locker::pin_images() {
  m_lock.base = pin_image("base", m_recipe.base, m_previous ? &m_previous->base : nullptr);
  at_line(m_recipe, "runtime", [&] { pin_runtime(); });
}

const Lock* Locker::holder_of_source() const {
  const auto* lock = m_file.any();
  return lock != nullptr && lock->source_name == m_lock.source_name ? lock : nullptr;
}

// Waits until no other process is changing the lock of a matrix, and sees what they wrote.
void Locker::take_turn() {
  if (!m_turn && !m_recipe.cell.empty() && m_options.save && !m_options.frozen) {
    m_turn.emplace(m_recipe.file);
    m_file.read();
  }
}

// The process that chooses the revision keeps its turn until it has saved, so that all cells get that one.
void Locker::pin_revision() {
  const auto pinned = [&] {
    return holder_of_source() == nullptr ? std::nullopt : std::optional{holder_of_source()->source};
  };
  const auto before = pinned();
  const auto moves_submodule = [&](const SubmodulePin& submodule) { return moves(submodule.path); };
  if (!before ||
      (m_file.renewed().empty() && (moves("source") || std::ranges::any_of(before->submodules, moves_submodule)))) {
    take_turn();
    m_chose_source = !pinned() || pinned() == before;
  }
  if (m_chose_source) {
    at_line(m_recipe, "source", [&] { m_lock.source = cuimg::pin_source(m_recipe.source, m_host.store); });
  } else {
    m_lock.source = *pinned();
    m_turn.reset();
  }
}

void Locker::pin_patch(const fs::path& patch) {
  m_lock.patches[patch.lexically_relative(fs::weakly_canonical(m_recipe.file).parent_path())] = sha256_of_file(patch);
}

void Locker::pin_source() {
  auto& store = m_host.store;
  m_lock.source_name = describe_source(m_recipe);
  if (m_options.source) {
    m_lock.source = *m_options.source;
    m_chose_source = true;
  } else {
    pin_revision();
  }
  const auto* holder = holder_of_source();
  const bool keeps_night = m_options.nightly.empty() && holder != nullptr && holder->source == m_lock.source;
  m_lock.nightly = keeps_night ? holder->nightly : m_options.nightly;
  for (const auto& patch : m_recipe.source.patches) {
    pin_patch(patch);
  }
  for (const auto& download : m_recipe.downloads) {
    const auto url = public_url(download.url);
    auto& hash = m_lock.downloads[url] = download.sha256;
    if (hash.empty() && m_previous && m_previous->downloads.contains(url) && !moves("downloads")) {
      hash = m_previous->downloads.at(url);
    } else if (hash.empty()) {
      const auto* other = sibling([&](const Lock& lock) { return lock.downloads.contains(url); });
      at_line(m_recipe, "downloads",
              [&] { hash = other != nullptr ? other->downloads.at(url) : pin_address(url, download.url, store); });
    }
  }
  auto source = export_recipe_source(m_recipe, m_lock.source, m_host.options.output, store);
  add_downloads(source, m_recipe, m_lock, store);
  pin_projects(source);
  prepare_image_copies(source, m_recipe);
  m_source = std::move(source);
}

void Locker::pin_all() {
  pin_images();
  pin_source();
  pin_packages();
}

void Locker::save() {
  if (m_options.frozen) {
    return;
  }
  auto saved = m_lock;
  if (!m_file.has(m_recipe.cell, saved)) {
    take_turn();
  }
  if (const auto* holder = holder_of_source(); holder != nullptr && !m_chose_source && holder->source != saved.source) {
    saved.source = holder->source;  // another process has moved it since
    saved.nightly = holder->nightly;
  }
  m_file.put(m_recipe.cell, saved);
  if (m_options.save) {
    m_file.write();
  }
  m_turn.reset();
}

}  // namespace cuimg
