#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "check/scripts.hpp"

namespace cuimg {

// What pyproject.toml says.
struct Declared {
  std::string name;
  std::string requires_python;
  std::optional<std::vector<std::string>> dependencies;  // none without [project], or if they are dynamic
  std::string backend;
};

// What can be read of a project's build without running it.
class Project {
public:
  // `build` is the recipe's command, or empty for the project's PEP 517 backend.
  Project(const std::filesystem::path& root, const std::string& subdir, const std::string& build);
  Project(const Project&) = delete;
  Project& operator=(const Project&) = delete;

  [[nodiscard]] const SourceTree& tree() const { return m_tree; }
  [[nodiscard]] const std::filesystem::path& folder() const { return m_folder; }
  [[nodiscard]] const std::vector<BuildFile>& build_files() const { return m_scripts.files(); }

  [[nodiscard]] const Declared& declared() const { return m_declared; }

  // pyproject.toml's build-system.requires, and setup.py's setup_requires.
  [[nodiscard]] const std::vector<std::string>& build_requirements() const { return m_build_requirements; }

  // The strings of a list that setup() is given, such as install_requires.
  [[nodiscard]] std::vector<std::string> setup_list(const std::string& argument) const;

  // The top-level modules that the build's Python imports from outside the source.
  [[nodiscard]] const std::vector<Mention>& imports() const { return m_scripts.imports(); }

  // Where a script of the build runs CMake. A backend that does so asks for it by itself.
  [[nodiscard]] const std::optional<Mention>& cmake() const { return m_cmake; }

  // Each match in the project's own build files. The pattern's one or two groups are `what` and `detail`.
  [[nodiscard]] std::vector<Mention> search(const re2::RE2& pattern, std::optional<Language> language = {}) const;

private:
  void read_pyproject();
  void look_for_cmake();

  SourceTree m_tree;
  std::filesystem::path m_folder;
  Scripts m_scripts;
  Declared m_declared;
  std::vector<std::string> m_build_requirements;
  std::optional<Mention> m_cmake;
};

}  // namespace cuimg
