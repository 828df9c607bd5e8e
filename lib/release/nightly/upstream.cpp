#include "release/nightly/upstream.hpp"

#include "build/context/source_tree.hpp"
#include "build/preflight.hpp"
#include "foundation/files/sha256.hpp"
#include "inputs/source/source.hpp"
#include "recipe/lock/format.hpp"

namespace cuimg {
namespace {

// It leaves out the recipe's downloads, which a run with no change is not to fetch.
std::string id_before_locking(const Recipe& recipe, const SourcePin& pin, Host& host) {
  const bool is_folder = recipe.source.kind == SourceSpec::Kind::path;
  return source_id(pin, is_folder ? export_recipe_source(recipe, pin, host.options.output, host.store).root() : "");
}

}  // namespace

Upstream::Upstream(const std::string& date) : m_lock_options{.nightly = date, .save = false} {}

void Upstream::ask(const Recipe& recipe, Host& host) {
  if (m_failure) {
    throw Error{*m_failure};
  }
  if (m_lock_options.source) {
    return;
  }
  host.progress.stage("Checking for upstream changes to " + recipe.name);
  try {
    at_line(recipe, "source", [&] {
      const auto pin = pin_source(recipe.source, host.store);
      m_id = id_before_locking(recipe, pin, host);
      m_lock_options.source = pin;
    });
  } catch (const Error& error) {
    m_failure = error;
    throw;
  }
}

std::string Upstream::ask_extensions(const Recipe& recipe, Host& host) {
  std::string ids;
  for (const auto& extension : recipe.extensions.value_or(std::vector<ExtensionSpec>{})) {
    if (!extension.has_own_source() || extension.source.kind == SourceSpec::Kind::path) {
      continue;
    }
    auto& pins = m_lock_options.extension_sources;
    const auto name = describe_source(extension.source, recipe.file);
    if (!pins.contains(name)) {
      at_line(recipe.file, extension.line, [&] { pins.emplace(name, pin_source(extension.source, host.store)); });
    }
    ids += source_id(pins.at(name), "");
  }
  return ids;
}

std::string Upstream::inputs_of(const Recipe& recipe, Host& host) {
  ask(recipe, host);
  const auto extensions = ask_extensions(recipe, host);
  auto start = Locker{recipe, host, m_users_lock}.previous().value_or(Lock{});
  start.recipe = checksum(recipe);
  start.source_name = m_id;
  start.source = m_lock_options.source.value();
  start.nightly.clear();
  return sha256(text_to_hash(start) + wheel_opt_outs(recipe) + extensions);
}

std::optional<Locked> Upstream::lock(const Recipe& recipe, Host& host, Report& report) {
  ask(recipe, host);
  return lock_and_check(recipe, host, m_lock_options, report);
}

}  // namespace cuimg
