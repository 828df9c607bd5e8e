#include "init/metadata.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "text/project_name.hpp"
#include "text/text.hpp"

namespace cuimg {
namespace {

std::string read_if_there(const Project& project, const std::string& name) {
  const auto* file = project.tree().find(project.folder() / name);
  return file == nullptr ? "" : project.tree().read(*file);
}

std::vector<std::string> fields(const std::string& pkg_info, const std::string& name) {
  const RE2 field{"(?m)^" + name + ": *([^\r\n]+)"};
  std::vector<std::string> values;
  re2::StringPiece rest{pkg_info};
  for (std::string value; RE2::FindAndConsume(&rest, field, &value);) {
    values.push_back(value);
  }
  return values;
}

std::vector<std::string> found_in_scripts(const Project& project, const RE2& pattern) {
  std::vector<std::string> values;
  for (const auto& mention : project.search(pattern, Language::python)) {
    if (mention.reach >= Reach::if_called && std::ranges::count(values, mention.what) == 0) {
      values.push_back(mention.what);
    }
  }
  return values;
}

std::string first_of(std::initializer_list<std::vector<std::string>> lists) {
  for (const auto& list : lists) {
    if (!list.empty() && !list.front().empty()) {
      return list.front();
    }
  }
  return "";
}

// An older sdist has its requirements in the egg-info alone, where the unconditional ones come before any heading.
std::vector<std::string> listed_requirements(const Project& project) {
  static const RE2 reads_list{R"(["'/](requirements\.txt))"};
  for (const auto* file : project.tree().ending_with("requires.txt")) {
    if (!file->foreign && file->path.ends_with(".egg-info/requires.txt")) {
      const auto list = "\n" + project.tree().read(*file);
      return text::split(list.substr(0, list.find("\n[")), "\r\n");
    }
  }
  return text::split(project.search(reads_list).empty() ? "" : read_if_there(project, "requirements.txt"), "\r\n");
}

// pyproject.toml overrules whatever setup.py says.
std::vector<std::string> wheel_requirements(const Project& project, const std::string& pkg_info) {
  if (const auto& dependencies = project.declared().dependencies) {
    return *dependencies;
  }
  auto requirements = fields(pkg_info, "Requires-Dist");
  std::erase_if(requirements, [](const std::string& line) { return text::contains(line, "extra =="); });
  std::ranges::move(project.setup_list("install_requires"), std::back_inserter(requirements));
  std::ranges::move(listed_requirements(project), std::back_inserter(requirements));
  return requirements;
}

// A requirement with a marker may not apply, and is left out.
std::string torch_bounds(const Project& project, const std::vector<std::string>& of_wheel) {
  static const RE2 on_torch{R"((?i)\s*torch\s*\(?([<>=!~][^;#)]*)\)?\s*(?:#.*)?)"};
  std::vector<std::string> bounds;
  for (const auto& list : {project.build_requirements(), of_wheel}) {
    for (const auto& requirement : list) {
      if (std::string bound; RE2::FullMatch(requirement, on_torch, &bound)) {
        bounds.push_back(bound);
      }
    }
  }
  return text::join(bounds, ",");
}

// A library that only registers operators with torch is named like a module, but cannot be imported.
bool defines_a_module(const SourceTree& tree) {
  static const RE2 code{R"(.*\.(?:c|cc|cpp|cxx|cu|pyx))"};
  static const RE2 entry{R"(\b(?:PYBIND11_MODULE|NB_MODULE)\s*\(|PyInit_)", RE2::Latin1};
  return std::ranges::any_of(tree.files(), [&](const auto& item) {
    return !item.second.foreign && RE2::FullMatch(item.first, code) &&
           (item.first.ends_with(".pyx") || RE2::PartialMatch(tree.read(item.second), entry));
  });
}

std::vector<std::string> top_packages(const Project& project) {
  static const RE2 top{R"((?:src/|python/)?([A-Za-z]\w*)/__init__\.py)"};
  std::vector<std::string> packages;
  for (const auto* file : project.tree().ending_with("__init__.py")) {
    const std::string path = std::filesystem::path{file->path}.lexically_proximate(project.folder() / ".");
    if (std::string name; !file->foreign && RE2::FullMatch(path, top, &name)) {
      packages.push_back(name);
    }
  }
  return packages;
}

// A build's only CUDAExtension counts under any condition, since a wheel without it fails the audit.
std::vector<std::string> extension_modules(const Project& project) {
  static const RE2 extension{
      R"(\b(?:CUDA|Cpp|Pybind11)?Extension\(\s*(?:name\s*=\s*)?["']([A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*)["']\s*,)"};
  static const RE2 with_cuda{R"(\b(CUDAExtension)\((?:\s*(?:name\s*=\s*)?["']([A-Za-z_][\w.]*)["']\s*,)?)"};
  auto modules = found_in_scripts(project, extension);
  if (const auto calls = project.search(with_cuda, Language::python);
      calls.size() == 1 && !calls.front().detail.empty() && std::ranges::count(modules, calls.front().detail) == 0) {
    modules.push_back(calls.front().detail);
  }
  return modules;
}

std::vector<std::string> modules_of(const Project& project, const std::string& name) {
  static const RE2 by_cmake{R"(\bCMakeExtension\(\s*(?:name\s*=\s*)?["']([A-Za-z_]\w*)["'])"};
  if (auto modules = extension_modules(project); !modules.empty() && defines_a_module(project.tree())) {
    return modules;
  }
  const auto packages = top_packages(project);
  if (packages.empty() && defines_a_module(project.tree())) {  // beside a package, such a name is often a dummy
    return found_in_scripts(project, by_cmake);
  }
  if (const auto namesake = std::ranges::find(packages, normalize_project_name(name), normalize_project_name);
      namesake != packages.end()) {
    return {*namesake};
  }
  return packages.size() == 1 ? packages : std::vector<std::string>{};
}

}  // namespace

Metadata read_metadata(const Project& project) {
  static const RE2 name{R"(\bsetup\(\s*name\s*=\s*["']([\w.-]+)["'])"};
  static const RE2 python{R"(\bpython_requires\s*=\s*["']([^"']+))"};
  const auto pkg_info = read_if_there(project, "PKG-INFO");
  const auto& declared = project.declared();
  Metadata metadata{
      .name = first_of({fields(pkg_info, "Name"), {declared.name}, found_in_scripts(project, name)}),
      .version = first_of({fields(pkg_info, "Version")}),
      .python = first_of(
          {fields(pkg_info, "Requires-Python"), {declared.requires_python}, found_in_scripts(project, python)}),
      .requirements = wheel_requirements(project, pkg_info)};
  metadata.torch = torch_bounds(project, metadata.requirements);
  metadata.modules = modules_of(project, metadata.name);
  return metadata;
}

}  // namespace cuimg
