#include "resolve/requirements.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <nlohmann/json.hpp>

#include "context/stages.hpp"
#include "packages/tools.hpp"
#include "report/error.hpp"
#include "text/text.hpp"

namespace cuimg {
namespace {

// The lines go to uv, on the host. One that is an option, a path or a URL would be more than a name on the index.
std::optional<Requirements> read_list(const nlohmann::json& answer, const char* key) {
  static const RE2 named{R"([A-Za-z0-9][\w.-]* *(\[[\w., -]*\])? *([<>=!~(;][^@#\\\n]*)?)"};
  static const RE2 for_extra{R"(;.*\bextra *==)"};
  if (!answer.contains(key) || answer[key].is_null()) {
    return std::nullopt;
  }
  auto requirements = answer[key].get<Requirements>();
  std::erase_if(requirements, [](const auto& line) { return RE2::PartialMatch(line, for_extra); });
  for (const auto& line : requirements) {
    if (!RE2::FullMatch(line, named)) {
      throw Error{ExitCode::failed, "unresolvable",
                  fmt::format("the project requires '{}', which is no package of an index", line),
                  "publish a wheel of it to your index, and patch the requirement to its name"};
    }
  }
  return requirements;
}

}  // namespace

ProjectRequirements read_requirements(const fs::path& project, Store& store) {
  const auto answer =
      nlohmann::json::parse(run_resolver(tool_script("lib/resolve/data/requirements.py", {project}, store),
                                         "reading the project's requirements", "mend its pyproject.toml or setup.cfg"));
  return {*read_list(answer, "build"), read_list(answer, "more_build"), read_list(answer, "runtime"), answer["files"]};
}

void ask_backend(ProjectRequirements& requirements, Workspace& workspace, const Lock& lock) {
  using Task = CompileOptions::Task;
  const auto log = workspace.store().home() / "logs" / (full_name(workspace.recipe()) + "-lock.log");
  StageRunner stages{workspace, lock, log};
  stages.prepare({.task = requirements.runtime ? Task::build_requirements : Task::all_requirements});
  const auto out = stages.compile();
  const auto answer = nlohmann::json::parse(read_file(out / "requirements.json"));
  requirements.more_build = read_list(answer, "build");
  if (!requirements.runtime) {
    requirements.runtime = read_list(answer, "runtime");
  }
}

}  // namespace cuimg
