#include "recipe/keys.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "foundation/files/files.hpp"
#include "foundation/text/text.hpp"
#include "recipe/scalars.hpp"
#include "recipe/sections.hpp"

namespace cuimg {
namespace {

void read_jobs(const Value& value, Jobs& jobs) {
  const auto read_max = [&](const Value& v) {
    jobs.max = std::stoul(v.matching(R"([1-9]\d{0,3})", "a number of jobs from 1 to 9999"));
  };
  if (value.is_map()) {
    read_keys(value, {{"max", read_max}, {"memory", [&](auto& v) { jobs.memory = read_memory(v); }}});
  } else {
    read_max(value);
  }
}

DownloadSpec read_download(const Value& map) {
  DownloadSpec download;
  read_keys(map, {{"url", [&](auto& v) { download.url = read_url(v); }, "https://example.org/eigen.zip"},
                  {"sha256", [&](auto& v) { download.sha256 = read_sha256(v); }},
                  {"to", [&](auto& v) { download.to = read_inner_path(v); }, "third_party/eigen"},
                  {"unpack", [&](auto& v) { download.unpack = v.boolean(); }}});
  if (download.to.empty()) {
    map.refuse("a download cannot replace the source's root", "write a path below it for 'to'");
  }
  return download;
}

std::vector<std::string> read_inner_paths(const Value& list) {
  std::vector<std::string> paths;
  std::ranges::transform(list.items(), std::back_inserter(paths), read_inner_path);
  std::ranges::replace(paths, "", ".");
  return paths;
}

void read_packages(const Value& map, Recipe& recipe) {
  read_keys(map, {{"system", [&](auto& v) { recipe.system_packages = read_system_packages(v); }},
                  {"runtime", [&](auto& v) { recipe.runtime_packages = read_system_packages(v); }},
                  {"pip", [&](auto& v) { recipe.pip_packages = read_python_requirements(v); }},
                  {"requirements", [&](auto& v) { recipe.requirements_files = read_inner_paths(v); }}});
}

void read_smoke(const Value& map, const fs::path& folder, Recipe& recipe) {
  read_keys(map,
            {
                {"import",
                 [&](auto& v) {
                   recipe.smoke_imports =
                       read_words(v, R"([\pL_][\pL\w]*(?:\.[\pL_][\pL\w]*)*)", "module names, such as my_package._C");
                 }},
                {"script", [&](auto& v) { recipe.smoke_script = read_host_path(v, folder, fs::file_type::regular); }},
            });
}

void read_wheel(const Value& map, WheelOptions& wheel) {
  read_keys(map, {{"repair", [&](auto& v) { wheel.repair = v.boolean(); }},
                  {"local_version", [&](auto& v) { wheel.local_version = v.boolean(); }},
                  {"pin_torch", [&](auto& v) { wheel.pin_torch = v.boolean(); }},
                  {"requires", [&](auto& v) { wheel.requirements = read_python_requirements(v); }}});
}

template <auto... members>
void take(Recipe& to, const Recipe& from) {
  ((to.*members = from.*members), ...);
}

}  // namespace

void read_keys(const Value& map, const std::vector<SectionKey>& keys) {
  std::vector<std::string> names;
  std::ranges::transform(keys, std::back_inserter(names), &SectionKey::name);
  const auto fields = map.fields(names);
  for (const auto& key : keys) {
    if (const auto field = fields.find(key.name); field != fields.end()) {
      key.read(field->second);
    } else if (!key.example.empty()) {
      refuse_missing(map, key.name, key.example);
    }
  }
}

void refuse_missing(const Value& map, const std::string& key, const std::string& example) {
  map.refuse(fmt::format("the key '{}' is missing", key), fmt::format("add a line such as '{}: {}'", key, example));
}

std::vector<RecipeKey> recipe_keys(const fs::path& folder) {
  using V = const Value&;
  using R = Recipe;
  return {
      {"name",
       [](V v, R& r) {
         r.name = v.matching("[A-Za-z0-9]([A-Za-z0-9._-]{0,98}[A-Za-z0-9])?",
                             "letters and digits, joined by '-', '_' or '.'");
       },
       nullptr, "my-extension"},
      {"base", [](V v, R& r) { r.base = read_image(v); }, take<&R::base>, "debian12-cuda13.0"},
      {"runtime", [](V v, R& r) { r.runtime = read_image(v); }, take<&R::runtime>},
      {"platform", [](V v, R& r) { r.platform = read_platform(v); }, take<&R::platform>},
      {"source", [=](V v, R& r) { r.source = read_source(v, folder); }, nullptr, "{path: .}"},
      {"downloads",
       [](V v, R& r) {
         r.downloads.clear();
         std::ranges::transform(v.items(), std::back_inserter(r.downloads), read_download);
       },
       take<&R::downloads>},
      {"extensions", [=](V v, R& r) { r.extensions = read_extensions(v, folder); }, take<&R::extensions>},
      {"python",
       [](V v, R& r) {
         r.python = v.matching(R"(3\.([6-9]|[1-9]\d)(\.\d{1,3})?)", "a version from 3.6 on, such as 3.12");
       },
       take<&R::python>},
      {"torch",
       [](V v, R& r) {
         r.torch = text::lower(
             v.matching(R"((?i)base|\d{1,2}\.\d{1,3}(\.\d{1,3}((a|b|rc)\d+)?(\.dev\d+)?)?(\+[a-z][a-z0-9.]*)?)",
                        "a version such as 2.11.0+cu130, or 'base' for the image's own"));
       },
       take<&R::torch>},
      {"glibc",
       [](V v, R& r) { r.glibc = text::lower(v.matching(R"((?i)2\.28|base)", "2.28, or 'base' for the image's own")); },
       take<&R::glibc>},
      {"archs",
       [](V v, R& r) {
         r.archs = read_archs(v);
         r.later_archs = read_later_archs(v);
       },
       take<&R::archs, &R::later_archs>, "[8.0, 9.0+PTX]"},
      {"rewrite_archs", [](V v, R& r) { r.rewrite_archs = v.boolean(); }, take<&R::rewrite_archs>},
      {"cxx_standard", [](V v, R& r) { r.cxx_standard = read_cxx_standard(v); }, take<&R::cxx_standard>},
      {"jobs", [](V v, R& r) { read_jobs(v, r.jobs); }, take<&R::jobs>},
      {"packages", read_packages,
       take<&R::system_packages, &R::runtime_packages, &R::pip_packages, &R::requirements_files>},
      {"env", [](V v, R& r) { read_env(v, r.env); }, take<&R::env>},
      {"build", [](V v, R& r) { r.build = read_command(v); }, take<&R::build>},
      {"artifacts", [](V v, R& r) { r.artifacts = read_inner_paths(v); }, take<&R::artifacts>},
      {"precompile",
       [](V v, R& r) {
         r.precompile = read_words(v, R"([\pL_][\pL\w.]*(?::[\pL_][\pL\w.]*)?)", "MODULE or MODULE:FUNCTION");
       },
       take<&R::precompile>},
      {"image", [](V v, R& r) { read_image_section(v, r.image); }, take<&R::image>},
      {"wheel", [](V v, R& r) { read_wheel(v, r.wheel); }, take<&R::wheel>},
      {"smoke", [=](V v, R& r) { read_smoke(v, folder, r); }, take<&R::smoke_imports, &R::smoke_script>},
      {"ignore",
       [](V v, R& r) { r.ignore = read_words(v, "[a-z][a-z0-9-]*", "ids of findings, such as hard-coded-archs"); },
       take<&R::ignore>},
  };
}

}  // namespace cuimg
