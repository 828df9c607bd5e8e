#include "inputs/pyproject/requirements_file.hpp"

#include "foundation/report/error.hpp"
#include "foundation/text/redact.hpp"
#include "inputs/packages/torch_index.hpp"
#include "inputs/pyproject/reader.hpp"

namespace cuimg {
namespace {

Mention line_of_entry(const nlohmann::json& entry) {
  return {entry.value("text", ""), entry.value("name", ""), entry.at("file"), entry.at("line")};
}

Subproject project_of_entry(const nlohmann::json& entry) {
  Subproject project{.folder = entry.value("folder", ""), .extras = entry.at("extras")};
  if (project.folder.empty()) {
    project.source = {.kind = entry.contains("git") ? SourceSpec::Kind::git : SourceSpec::Kind::url,
                      .location = entry.value("git", entry.value("url", "")),
                      .ref = entry.value("ref", ""),
                      .sha256 = entry.value("sha256", ""),
                      .subdir = entry.at("subdir")};
  }
  return project;
}

}  // namespace

std::vector<std::string> RequirementsFiles::lines() const {
  std::vector<std::string> texts;
  for (const auto& package : packages) {
    texts.push_back(package.line.what);
  }
  return texts;
}

std::string shown_path(const Recipe& recipe, const std::string& file) {
  const bool on_host = recipe.source.kind == SourceSpec::Kind::path && !file.starts_with(other_sources);
  return (fs::path{on_host ? recipe.source.location : ""} / file).lexically_normal();
}

RequirementsFiles read_requirements_files(const Recipe& recipe, const fs::path& root, const std::string& python) {
  if (recipe.requirements_files.empty()) {
    return {};
  }
  const auto answer = ask_reader(
      "requirements_files",
      {{"root", fs::absolute(root)},
       {"folder", recipe.source.subdir},
       {"paths", recipe.requirements_files},
       {"stack",
        {{"torch", recipe.torch}, {"pip", recipe.pip_packages}, {"python", python}, {"torch_index", torch_index}}}});
  const auto finding = [&](const nlohmann::json& entry, const char* id, Severity severity, const std::string& fix) {
    const auto where = line_of_entry(entry);
    return Finding{id,
                   severity,
                   text::without_credentials(entry.at("message").get<std::string>()),
                   fix,
                   where.file.empty() ? recipe.file.string() : shown_path(recipe, where.file),
                   where.file.empty() ? recipe.line_of("packages.requirements") : where.line};
  };
  if (const auto refusal = answer.find("refusal"); refusal != answer.end()) {
    throw Error{ExitCode::bad_input, finding(*refusal, "bad-requirements", Severity::error, refusal->at("fix"))};
  }
  RequirementsFiles files{.options = answer.at("options")};
  for (const auto& entry : answer.at("packages")) {
    files.packages.push_back({line_of_entry(entry), entry.at("hashes")});
  }
  for (const auto& entry : answer.at("projects")) {
    files.projects.push_back({project_of_entry(entry), line_of_entry(entry)});
  }
  for (const auto& entry : answer.at("notes")) {
    files.notes.push_back(finding(entry, "requirement-overruled", Severity::warning,
                                  "name the release that you want in `torch` or `packages.pip`"));
  }
  return files;
}

}  // namespace cuimg
