#include "check/scripts.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "files/files.hpp"
#include "text/text.hpp"

namespace cuimg {
namespace {

// A setup.py that imports its own package could lead through all of it.
constexpr std::size_t most_build_files = 300;

}  // namespace

std::vector<Mention> search(const BuildFile& file, const RE2& pattern) {
  std::vector<Mention> found;
  for (const auto& statement : file.statements) {
    const re2::StringPiece whole{statement.text};
    std::array<re2::StringPiece, 3> groups;
    const auto* counted = whole.data();
    int line = statement.line;
    for (std::size_t at = 0; pattern.Match(whole, at, whole.size(), RE2::UNANCHORED, groups.data(), groups.size());) {
      line += static_cast<int>(std::count(counted, groups[1].data(), '\n'));
      counted = groups[1].data();
      found.push_back({std::string{groups[1]}, std::string{groups[2]}, file.path, line, statement.reach});
      at = groups[0].end() - whole.data();
    }
  }
  return found;
}

void Scripts::add_command(const std::string& command) {
  m_files.push_back({.language = Language::shell, .statements = read_statements(command, Language::shell)});
  for (const auto& word : text::split(command, " \t\n;&")) {
    if (word.ends_with(".sh") || word.ends_with(".py")) {
      add_file(m_folder / word, word.ends_with(".py") ? Language::python : Language::shell, Reach::surely);
    }
  }
}

bool Scripts::add_file(const fs::path& path, Language language, Reach reach) {
  const auto* file = m_tree->find(path);
  if (file != nullptr && m_files.size() < most_build_files &&
      std::ranges::count(m_files, file->path, &BuildFile::path) == 0) {
    auto statements = read_statements(m_tree->read(*file), language);
    for (auto& statement : statements) {
      statement.reach = std::min(statement.reach, reach);
    }
    m_files.push_back({file->path, language, file->foreign, std::move(statements)});
  }
  return file != nullptr;
}

bool Scripts::add_module(const fs::path& folder, const std::string& module, Reach reach) {
  auto path = folder;
  bool found = false;
  for (const auto& part : text::split(module, ".")) {
    path /= part;
    add_file(path / "__init__.py", Language::python, reach);
    found |= add_file(path.string() + ".py", Language::python, reach) || fs::is_directory(m_tree->root() / path);
  }
  return found;
}

void Scripts::follow() {
  for (; m_followed < m_files.size(); ++m_followed) {
    const auto file = m_files[m_followed];  // a copy, since following it adds to the list
    if (file.language == Language::cmake) {
      follow_cmake(file);
    } else if (file.language == Language::python) {
      follow_python(file);
    }
  }
}

void Scripts::follow_python(const BuildFile& file) {
  static const RE2 from{R"((?s)^\s*from\s+([\w.]+)\s+import\b(.*))"};
  static const RE2 plain{R"((?s)^\s*import\s+(\w.*))"};
  const auto here = fs::path{file.path}.parent_path();
  const auto add = [&](Mention import, const std::string& module) {
    const auto dots = std::min(module.find_first_not_of('.'), module.size());
    auto folder = dots == 0 ? m_folder : here;
    for (std::size_t up = 1; up < dots; ++up) {
      folder = folder.parent_path();
    }
    // An import in a function or under a condition leads to modules that the build may never load.
    if (!add_module(folder, module, import.reach == Reach::surely ? Reach::surely : Reach::maybe) && dots == 0) {
      import.what = module.substr(0, module.find('.'));
      m_imports.push_back(std::move(import));
    }
  };
  for (const auto& import : search(file, from)) {
    for (const auto& name : text::split(import.detail, ", \t\n()\\")) {
      add(import, import.what + (import.what.ends_with('.') ? "" : ".") + name);
    }
  }
  for (const auto& import : search(file, plain)) {
    for (const auto& item : text::split(import.what.substr(0, import.what.find(';')), ",\n")) {
      add(import, text::split(item + " .", " \t\\").front());
    }
  }
}

void Scripts::follow_cmake(const BuildFile& file) {
  static const RE2 link{R"((?i)^\s*(add_subdirectory|include)\s*\(\s*"?(?:\$\{\w+_DIR\}/)?([\w./-]+))"};
  const auto here = fs::path{file.path}.parent_path();
  for (const auto& mention : search(file, link)) {
    const auto path = here / mention.detail;
    add_file(text::lower(mention.what) == "include" ? path : path / "CMakeLists.txt", Language::cmake, mention.reach);
  }
}

}  // namespace cuimg
