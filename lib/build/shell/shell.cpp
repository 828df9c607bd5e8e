#include "build/shell/shell.hpp"

#include <re2/re2.h>
#include <unistd.h>

#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

#include "build/context/stages.hpp"
#include "build/preflight.hpp"
#include "foundation/process/interrupt.hpp"
#include "foundation/text/text.hpp"

namespace cuimg {
namespace {

// A project can fail as early as when it is asked for its requirements. The pins up to there then make the shell, and
// are not saved.
Locked lock_as_far_as_possible(const Recipe& recipe, Host& host, fs::path& log) {
  Locker locker{recipe, host, {}};
  try {
    locker.pin_all();
    locker.save();
  } catch (const Error& error) {
    throw_if_interrupted();
    if (locker.lock().set(pin_set::build).pins.empty()) {
      throw;
    }
    auto finding = error.finding();
    finding.severity = Severity::warning;
    std::cerr << to_string(finding);
    log = finding.file;
  }
  return {locker.lock(), locker.source()};
}

// The folder and the words that the compile stage printed as it failed, or null.
nlohmann::json failed_command(const fs::path& log) {
  static const RE2 pattern{R"((?:#\d+ [\d.]+ )?cuimg: command (\["[^"].*", \[".*"\]\]))"};
  nlohmann::json command;
  std::ifstream lines{log};
  for (std::string line, found; std::getline(lines, line);) {
    if (RE2::FullMatch(line, pattern, &found) && nlohmann::json::accept(found)) {
      command = nlohmann::json::parse(found);
    }
  }
  return command;
}

}  // namespace

int enter_shell(const Recipe& recipe, Host& host, ShellOptions options) {
  require_host(recipe.platform, "a shell");
  host.progress.stage("Locking " + recipe.name);
  const auto [lock, source] = lock_as_far_as_possible(recipe, host, options.log);
  const nlohmann::json session{{"failed", failed_command(options.log)}, {"network", options.network}};
  StageRunner stages{recipe, lock, source, host, host.store.home() / "logs" / (full_name(recipe) + "-shell.log")};
  auto job = stages.prepare({.jobs = recipe.jobs});
  write_file(source.context() / "cuimg/shell.json", session.dump());

  host.progress.stage("Entering the build's environment");
  job.command = "exec env " + text::replace_all(job.command, "compile.main", "compile.shell");
  for (const auto& word : options.command) {
    job.command += " " + text::shell_quote(word);
  }
  job.network = options.network;
  job.attached = options.keep_stdout ? STDERR_FILENO : STDOUT_FILENO;
  return host.backend.run(job).status;
}

}  // namespace cuimg
