#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "check/source_tree.hpp"
#include "check/statements.hpp"

namespace re2 {
class RE2;
}

namespace cuimg {

// Something found in the source, and where.
struct Mention {
  std::string what;
  std::string detail;
  std::string file;  // from the source's root; empty for the recipe's `build`
  int line = 0;
  Reach reach = Reach::surely;
};

// A script that is run.
struct BuildFile {
  std::string path;
  Language language = Language::python;
  bool foreign = false;
  std::vector<Statement> statements;  // each with the reach that the file itself has, at most
};

// Each match in a script. The pattern's one or two groups are `what` and `detail`.
[[nodiscard]] std::vector<Mention> search(const BuildFile& file, const re2::RE2& pattern);

// Some scripts of a tree, and all that they lead to.
class Scripts {
public:
  // Commands run in `folder`, and Python looks for modules there.
  Scripts(const SourceTree& tree, std::filesystem::path folder) : m_tree{&tree}, m_folder{std::move(folder)} {}

  void add_command(const std::string& command);

  // Whether the tree has the file.
  bool add_file(const std::filesystem::path& path, Language language, Reach reach);

  // Whether the module is below `folder`. Each package on the way to it is run too.
  bool add_module(const std::filesystem::path& folder, const std::string& module, Reach reach);

  // Adds what the scripts import or include, to any depth.
  void follow();

  [[nodiscard]] const std::vector<BuildFile>& files() const { return m_files; }

  // The top-level modules that they import from outside the folder.
  [[nodiscard]] const std::vector<Mention>& imports() const { return m_imports; }

private:
  void follow_python(const BuildFile& file);
  void follow_cmake(const BuildFile& file);

  const SourceTree* m_tree;
  std::filesystem::path m_folder;
  std::vector<BuildFile> m_files;
  std::size_t m_followed = 0;
  std::vector<Mention> m_imports;
};

}  // namespace cuimg
