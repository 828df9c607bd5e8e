#include "check/project.hpp"

#include <re2/re2.h>
#include <toml++/toml.h>

#include <algorithm>

#include "files/files.hpp"
#include "report/error.hpp"

namespace cuimg {
namespace {

std::vector<std::string> strings_at(const toml::table& table, std::string_view key) {
  std::vector<std::string> strings;
  if (const auto* array = table.at_path(key).as_array()) {
    for (const auto& item : *array) {
      strings.push_back(item.value_or(std::string{}));
    }
  }
  return strings;
}

}  // namespace

Project::Project(const fs::path& root, const std::string& subdir, const std::string& build)
    : m_tree{root, subdir}, m_folder{subdir}, m_scripts{m_tree, m_folder} {
  read_pyproject();
  m_scripts.add_command(build);
  m_scripts.add_file(m_folder / "setup.py", Language::python, build.empty() ? Reach::surely : Reach::maybe);
  m_scripts.follow();
  look_for_cmake();
  std::ranges::move(setup_list("setup_requires"), std::back_inserter(m_build_requirements));
}

void Project::look_for_cmake() {
  static const RE2 cmake{R"((?i)(["'\s/]cmake["'\s]|^cmake\b|\bskbuild\b))"};
  std::vector<Mention> calls;
  for (const auto& file : build_files()) {
    if (calls.empty() && file.language != Language::cmake) {
      calls = cuimg::search(file, cmake);
    }
  }
  if (!calls.empty() && m_scripts.add_file(m_folder / "CMakeLists.txt", Language::cmake, Reach::maybe)) {
    m_cmake = calls.front();
    m_cmake->reach = Reach::maybe;
    m_scripts.follow();
  }
}

std::vector<Mention> Project::search(const RE2& pattern, std::optional<Language> language) const {
  std::vector<Mention> found;
  for (const auto& file : build_files()) {
    if (!file.foreign && file.language == language.value_or(file.language)) {
      std::ranges::move(cuimg::search(file, pattern), std::back_inserter(found));
    }
  }
  return found;
}

void Project::read_pyproject() {
  const auto* file = m_tree.find(m_folder / "pyproject.toml");
  if (file == nullptr) {
    return;
  }
  toml::table table;
  try {
    table = toml::parse(m_tree.read(*file));
  } catch (const toml::parse_error& error) {
    throw Error{ExitCode::bad_input,
                {.id = "bad-pyproject",
                 .message = std::string{error.description()},
                 .fix = "mend the file, with a patch in source.patches if it is not yours",
                 .file = file->path,
                 .line = static_cast<int>(error.source().begin.line)}};
  }
  const auto text_at = [&](std::string_view key) { return table.at_path(key).value_or(std::string{}); };
  m_declared = {.name = text_at("project.name"),
                .requires_python = text_at("project.requires-python"),
                .backend = text_at("build-system.build-backend")};
  if (table.contains("project") && std::ranges::count(strings_at(table, "project.dynamic"), "dependencies") == 0) {
    m_declared.dependencies = strings_at(table, "project.dependencies");
  }
  m_build_requirements = strings_at(table, "build-system.requires");
  if (m_declared.backend.starts_with("scikit_build_core")) {
    m_scripts.add_file(m_folder / "CMakeLists.txt", Language::cmake, Reach::surely);
  }
}

std::vector<std::string> Project::setup_list(const std::string& argument) const {
  static const RE2 quoted{R"(["']([^"']+)["'])"};
  std::vector<std::string> items;
  for (const auto& found :
       search(RE2{R"(\b)" + argument + R"(\s*=\s*\[((?:"[^"]*"|'[^']*'|[^\]"'])*)\])"}, Language::python)) {
    re2::StringPiece rest{found.what};
    for (std::string item; RE2::FindAndConsume(&rest, quoted, &item);) {
      items.push_back(item);
    }
  }
  return items;
}

}  // namespace cuimg
