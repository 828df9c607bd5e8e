#include "build/context/build_log.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "build/context/failed_sdist.hpp"
#include "build/context/import_check.hpp"
#include "diagnose/explain/explain.hpp"
#include "foundation/process/process.hpp"
#include "foundation/report/terminal.hpp"
#include "foundation/text/redact.hpp"
#include "foundation/text/text.hpp"

namespace cuimg {

BuildLog::BuildLog(fs::path file, Progress& progress) : m_file{std::move(file)}, m_progress{progress} {
  write_file(m_file, "");
  m_stream.open(m_file);
}

void BuildLog::append(const std::string& text) { m_stream << text::redacted(text) << std::endl; }

void BuildLog::take(std::string_view line) {
  // BuildKit adds the numbers in front.
  static const RE2 message{R"(^(?:#\d+ [\d.]+ )?cuimg: (stage|step|tick) (?:(\d{1,3})% )?(.*))"};
  const std::string text{line};
  std::string kind;
  std::string percent;
  std::string words;
  RE2::PartialMatch(text, message, &kind, &percent, &words);
  if (!percent.empty()) {
    words = terminal::bar(std::stod(percent) / 100) + words;
  }
  if (kind == "tick") {
    m_progress.tick(words);
    return;
  }
  append(text);
  m_progress.detail(text);
  if (!kind.empty()) {
    kind == "stage" ? m_progress.stage(words) : m_progress.step(words);
  }
}

Finding cause_of_failure(const fs::path& log, const std::string& last_output, const Lock& lock,
                         const std::string& engine) {
  if (text::contains(last_output, "Hash mismatch")) {  // uv's words
    return {.id = "hash-mismatch",
            .message = "a wheel is not the one that the lock names",
            .fix = "run `cuimg cache prune`",
            .file = log,
            .evidence = last_lines(last_output)};
  }
  auto causes = causes_in_log(log);
  // The import check knows what it tried, which is more than a traceback of no known cause says. It takes the stubs
  // for a driver on purpose, and torch warns of them on its way to any failure.
  if (auto failed = read_import_check(last_output).findings; has_error(failed)) {
    std::erase_if(causes,
                  [](const Finding& cause) { return cause.id == "unknown-failure" || cause.id == "stub-at-runtime"; });
    failed.back().file = log;
    causes.push_back(failed.back());
  }
  if (!has_error(causes)) {
    causes = {{.id = "engine-failed",
               .message = engine + " failed",
               .fix = "read the log",
               .file = log,
               .evidence = last_lines(last_output)}};
  }
  const auto& cause = *std::ranges::find(causes, Severity::error, &Finding::severity);
  const auto* sdist = failed_sdist(lock, log);
  return sdist == nullptr ? cause : blame_sdist(*sdist, lock, cause);
}

}  // namespace cuimg
