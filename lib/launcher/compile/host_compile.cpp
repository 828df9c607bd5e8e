#include "launcher/compile/host_compile.hpp"

#include <algorithm>

#include "foundation/text/text.hpp"

namespace cuimg {
namespace {

std::optional<std::vector<std::string>> search_folders(std::string_view account) {
  const auto begin = account.find("search starts here:");
  const auto end = account.find("End of search list.");
  if (begin == account.npos || end == account.npos) {
    return std::nullopt;
  }
  std::vector<std::string> folders;
  for (const auto& line : text::split(account.substr(begin, end - begin), "\n")) {
    if (line.starts_with(' ')) {
      folders.push_back(line.substr(1));
    }
  }
  return folders;
}

}  // namespace

HostCompile::HostCompile(Session& session, CompileCache& cache, const ToolCall& tool)
    : m_session{session}, m_cache{cache}, m_tool{tool}, m_call{{tool.argv.begin() + 1, tool.argv.end()}} {}

ToolCall HostCompile::with(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), m_tool.argv.front());
  return {m_tool.program, std::move(arguments)};
}

void HostCompile::add_compiler(Digest& key) const {
  key.add("called as", fs::path{m_tool.argv.front()}.filename().native());
  key.add("version", m_session.ask(with({"--version"})).value_or(""));
  m_cache.add_tool(key, m_tool.program);
  for (const std::string part : {"cc1", "cc1plus", "as"}) {
    std::vector<std::string> question{"-print-prog-name=" + part};
    std::ranges::transform(m_call.values("-B"), std::back_inserter(question),
                           [](auto& folder) { return "-B" + folder; });
    m_cache.add_tool(key, text::trim(m_session.ask(with(question)).value_or(part)));
  }
}

std::optional<SearchPath> HostCompile::describe(Digest& key) const {
  if (m_call.inputs().size() != 1 || std::ranges::any_of(m_call.words(), uses_clock)) {
    return std::nullopt;
  }
  const auto empty = Session::scratch() / ("empty" + fs::path{m_call.inputs().front()}.extension().string());
  write_file(empty, "");
  auto question = m_call.without({"-c", "-o", "-M", "-include", "-imacros"});
  std::ranges::replace(question, m_call.inputs().front(), empty.native());
  question.insert(question.end(), {"-E", "-v"});
  const auto account = m_session.ask(with(question)).value_or("");
  add_compiler(key);
  key.add("argument", m_call.words()).add("account", account);

  const auto folders = search_folders(account);
  auto forced = m_call.values("-include");
  std::ranges::copy(m_call.values("-imacros"), std::back_inserter(forced));
  return folders ? std::optional{SearchPath{*folders, forced}} : std::nullopt;
}

std::vector<fs::path> HostCompile::outputs() const {
  std::vector<fs::path> files{m_call.output()};
  if (const auto dependencies = m_call.dependency_file()) {
    files.emplace_back(*dependencies);
  }
  return files;
}

// It also writes the dependency file, which a hit on the step then need not.
ToolCall HostCompile::preprocessor(const fs::path& output) const {
  auto arguments = m_call.without({"-c", "-o", "-MF"});
  arguments.insert(arguments.end(), {"-E", "-fpch-preprocess", "-o", output});
  if (const auto dependencies = m_call.dependency_file()) {
    arguments.insert(arguments.end(), {"-MF", *dependencies});
    if (!m_call.has_prefix("-MT") && !m_call.has_prefix("-MQ")) {
      arguments.insert(arguments.end(), {"-MQ", m_call.output()});
    }
  }
  return with(std::move(arguments));
}

std::variant<Digest, std::string> HostCompile::key_of_text(Includes& includes) const {
  if (const auto obstacle = m_call.obstacle_to_caching(); obstacle || !m_cache.is_on()) {
    return obstacle.value_or("no cache");
  }
  const auto preprocessed = Session::scratch() / "host.ii";
  if (m_session.scheduler().run(m_session.job("preprocess", "", preprocessor(preprocessed))) != 0) {
    return "the preprocessor failed";
  }
  includes.read(preprocessed, Session::scratch());
  if (includes.has_hidden_input()) {
    return "a precompiled header or .incbin";
  }

  // Search folders and macros count only through the text, unless the object records them. The files count beside the
  // text, which has lost the columns that debugging information and messages give.
  const bool recorded = m_call.has_prefix("-flto") || std::ranges::any_of(m_call.words(), [](const auto& word) {
                          return word.starts_with("-g") ? word.ends_with('3') || text::contains(word, "record")
                                                        : word.starts_with("-frecord") || word == "-fdebug-macro";
                        });
  auto key = CompileCache::new_key("host compile");
  add_compiler(key);
  key.add("argument", recorded ? m_call.words() : m_call.without({"-o", "-M", "-I", "-isystem", "-D", "-U"}));
  key.add("folder", m_call.has_prefix("-g") || recorded ? fs::current_path().native() : "");
  key.add_file("text", preprocessed);
  for (const auto& file : includes.files()) {
    key.add_file("included", file.path);
  }
  return key;
}

int HostCompile::run(const CompileJob& job, Includes& includes) const {
  auto found = key_of_text(includes);
  if (const auto* obstacle = std::get_if<std::string>(&found)) {
    return m_cache.run_uncached(job, *obstacle);
  }
  const auto& key = std::get<Digest>(found).add_file("source", m_call.inputs().front());
  return m_cache.run_step(job, key, {m_call.output()}, [&] { return !includes.changed_since(m_cache.began()); });
}

// gcc always writes assembly, and clang does not.
bool HostCompile::can_stop_at_assembly() const {
  const auto records_places = [](const std::string& word) {
    return word.starts_with("-g")
               ? word != "-g0"
               : word.starts_with("-flto") || word.starts_with("-frecord") || word.starts_with("-fsanitize");
  };
  return m_cache.is_on() && !m_call.obstacle_to_caching() && !m_call.dependency_file() &&
         std::ranges::none_of(m_call.words(), records_places) &&
         text::contains(m_session.ask(with({"--version"})).value_or(""), "Free Software Foundation");
}

// The source is no part of the key. cudafe++ lays it out by its tokens, and keeps device code in it between `#if 0`.
int HostCompile::run_through_assembly(const CompileJob& job, Includes& includes) const {
  auto found = key_of_text(includes);
  if (const auto* obstacle = std::get_if<std::string>(&found)) {
    return m_cache.run_uncached(job, *obstacle);
  }
  const auto assembly = Session::scratch() / "host.s";
  auto compile = job;
  compile.call = with(m_call.without({"-c", "-o"}));
  compile.call.argv.insert(compile.call.argv.end(), {"-S", "-o", assembly});
  const int status = m_cache.run_step(compile, std::get<Digest>(found).add("output", "assembly"), {assembly},
                                      [&] { return !includes.changed_since(m_cache.began()); });
  if (status != 0) {
    return status;
  }

  auto arguments = m_call.without({"-x"});
  std::ranges::replace(arguments, m_call.inputs().front(), assembly.native());
  const auto assemble = m_session.job("as", "", with(arguments));
  const int result = m_session.scheduler().run(assemble);
  write_file(job.err, read_file(job.err) + read_file(assemble.err));
  return result;
}

}  // namespace cuimg
