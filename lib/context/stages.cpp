#include "context/stages.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "explain/explain.hpp"
#include "report/error.hpp"
#include "text/text.hpp"

namespace cuimg {

StageRunner::StageRunner(Workspace& workspace, fs::path log) : m_workspace{workspace}, m_log_path{std::move(log)} {
  write_file(m_log_path, "");
  m_log.open(m_log_path);
}

void StageRunner::export_stage(const std::string& target, const fs::path& folder) {
  build({.target = target, .output = folder});
}

std::string StageRunner::build_image(const std::string& target, const std::string& tag) {
  return build({.target = target, .tag = tag}).image_id;
}

void StageRunner::append_to_log(const std::string& text) { m_log << text::without_credentials(text) << std::endl; }

BuildOutcome StageRunner::build(BuildRequest request) {
  request.context = m_workspace.context();
  request.compiles = true;
  request.on_line = [this](std::string_view line) { show(line); };
  auto outcome = m_workspace.engine().build(request);
  if (outcome.succeeded) {
    return outcome;
  }
  if (text::contains(outcome.last_output, "Hash mismatch")) {  // uv's words
    throw Error{ExitCode::failed,
                {.id = "hash-mismatch",
                 .message = "a wheel is not the one that the lock names",
                 .fix = "run `cuimg cache prune`",
                 .file = m_log_path,
                 .evidence = last_lines(outcome.last_output)}};
  }
  auto causes = explain_log(m_log_path);
  if (!has_error(causes)) {
    causes = {{.id = "engine-failed",
               .message = m_workspace.engine().name() + " failed",
               .fix = "read the log",
               .file = m_log_path,
               .evidence = last_lines(outcome.last_output)}};
  }
  throw Error{ExitCode::failed, *std::ranges::find(causes, Severity::error, &Finding::severity)};
}

void StageRunner::show(std::string_view line) {
  static const RE2 stage_start{
      R"(STEP 1/\d+: FROM \S+ AS (\w+)$|^#\d+ \[(\w+) +\d+/\d+\])"};  // Buildah's and BuildKit's
  static const RE2 message{R"(^(?:#\d+ [\d.]+ )?cuimg: (stage|step) (.*))"};
  static const std::map<std::string, std::string> titles{{"python", "Installing Python and its packages"},
                                                         {"compile", "Preparing the compile"},
                                                         {"installed", "Installing the wheel and importing it"}};
  const std::string text{line};
  append_to_log(text);
  auto& progress = m_workspace.progress();
  progress.detail(text);
  std::string first;
  std::string second;
  if (RE2::PartialMatch(text, stage_start, &first, &second)) {
    if (const auto title = titles.find(first + second);
        title != titles.end() && m_stages_shown.insert(title->first).second) {
      progress.stage(title->second);
    }
  } else if (RE2::PartialMatch(text, message, &first, &second)) {
    m_compiled = m_compiled || first == "stage";
    first == "stage" ? progress.stage(second) : progress.step(second);
  }
}

}  // namespace cuimg
