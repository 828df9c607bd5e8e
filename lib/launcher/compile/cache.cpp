#include "launcher/compile/cache.hpp"

#include <fmt/core.h>

#include <array>
#include <fstream>

#include "foundation/process/process.hpp"
#include "launcher/compile/install.hpp"

namespace cuimg {
namespace {

constexpr auto key_format = "1";  // a change to what keys or entries mean takes a new one

constexpr std::array heeded_variables{
    "LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "LC_MESSAGES", "GCC_COLORS", "CCC_OVERRIDE_OPTIONS"};

fs::path manifest_file() { return Session::scratch() / "manifest"; }

fs::path note_file() { return Session::scratch() / "note"; }

std::string result_key(const std::string& call_key) {
  return Digest{}.add("call", call_key).add_file("manifest", manifest_file()).hex();
}

}  // namespace

CompileCache::CompileCache(Session& session) : m_session{session} {
  if (const auto& config = session.config(); !config.cache.empty() && !session.is_probe()) {
    m_store.emplace(config.cache, config.cache_limit);
  }
}

Digest CompileCache::new_key(std::string_view purpose) {
  Digest key;
  key.add("format", key_format).add("purpose", purpose);
  for (const auto* variable : heeded_variables) {
    key.add(variable, env_var(variable).value_or(""));
  }
  return key;
}

// Times of files mean nothing from one container to the next, so a tool is known by its content. It is read once in
// each build.
void CompileCache::add_tool(Digest& key, const fs::path& tool) const {
  auto file = fs::weakly_canonical(tool.has_parent_path() ? tool : find_program(tool).value_or(tool));
  file = fs::exists(real_compiler(file)) ? real_compiler(file) : file;
  std::error_code missing;
  const auto version =
      fmt::format("{}:{}", fs::file_size(file, missing), fs::last_write_time(file, missing).time_since_epoch().count());
  const auto record = m_session.config().state / "tools" / Digest{}.add(file.native(), version).hex();
  std::string digest;
  if (std::ifstream{record} >> digest; digest.size() != Digest::hex_length) {
    digest = digest_of_file(file);
    write_file(record, digest);
  }
  key.add("tool", digest);
}

bool CompileCache::restore(const std::string& key, const std::vector<fs::path>& files) const {
  const bool found = m_store && m_store->restore(key, files);
  if (found) {
    m_session.events().used(key);
  }
  return found;
}

void CompileCache::keep(const std::string& key, const std::vector<fs::path>& files) const {
  if (m_store) {
    m_store->keep(key, files);
    m_session.events().used(key);
  }
}

std::optional<std::string> CompileCache::recall_note(const Digest& key) const {
  const bool found = m_session.config().read_cache && restore(key.hex(), {note_file()});
  return found ? std::optional{read_file(note_file())} : std::nullopt;
}

void CompileCache::keep_note(const Digest& key, const std::string& note) const {
  write_file(note_file(), note);
  keep(key.hex(), {note_file()});
}

int CompileCache::run_step(const CompileJob& job, const Digest& key, std::vector<fs::path> outputs,
                           const std::function<bool()>& still_valid) {
  outputs.insert(outputs.end(), {job.out, job.err});
  if (m_session.config().read_cache && restore(key.hex(), outputs)) {
    m_session.events().cached_step(job);
    return 0;
  }
  m_compiled = true;
  const int status = m_session.scheduler().run(job);
  if (m_store && status == 0 && still_valid()) {
    keep(key.hex(), outputs);
  }
  return status;
}

int CompileCache::run_uncached(const CompileJob& job, const std::string& obstacle) {
  m_compiled = true;
  m_obstacle = obstacle;
  return m_session.scheduler().run(job);
}

std::optional<std::string> CompileCache::restore_call(const std::string& key, const SearchPath& search,
                                                      const std::vector<fs::path>& outputs) const {
  if (!m_session.config().read_cache) {
    return "the cache was not read";
  }
  if (!restore(key, {manifest_file()})) {
    return "not compiled before with these flags and tools";
  }
  if (auto change = find_change(manifest_file(), search)) {
    return change;
  }
  return restore(result_key(key), outputs) ? std::nullopt : std::optional{"evicted or damaged"};
}

CompileResult CompileCache::run_call(Digest& key, const std::optional<SearchPath>& search,
                                     std::vector<fs::path> outputs, const std::function<int(Includes&)>& work) {
  std::ranges::copy(Session::transcript(), std::back_inserter(outputs));
  key.add("folder", fs::current_path().native()).add("PWD", env_var("PWD").value_or(""));
  const auto miss = !m_store ? "no cache" : !search ? "a step changed" : restore_call(key.hex(), *search, outputs);
  if (!miss) {
    return {};
  }
  Includes includes;
  const int status = work(includes);
  if (m_store && search && status == 0 && m_obstacle.empty() &&
      write_manifest(manifest_file(), includes, *search, m_began)) {
    keep(result_key(key.hex()), outputs);
    keep(key.hex(), {manifest_file()});
  }
  if (status == 0 && !m_compiled) {
    return {};
  }
  return {status, m_store && !m_obstacle.empty() ? "not cacheable: " + m_obstacle : *miss};
}

}  // namespace cuimg
