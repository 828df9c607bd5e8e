#include "recipe/recipe.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "foundation/files/files.hpp"
#include "foundation/files/sha256.hpp"
#include "foundation/report/error.hpp"
#include "foundation/text/redact.hpp"
#include "foundation/text/text.hpp"

namespace cuimg {

int Recipe::line_of(std::string key) const {
  while (!lines.contains(key)) {
    const auto dot = key.rfind('.');
    if (dot == key.npos) {
      return 0;
    }
    key.erase(dot);
  }
  return lines.at(key);
}

std::string full_name(const Recipe& recipe) { return recipe.name + (recipe.cell.empty() ? "" : "-") + recipe.cell; }

void at_line(const std::string& file, int line, const std::function<void()>& work) {
  try {
    work();
  } catch (Error& error) {
    error.locate(file, line);
    throw;
  }
}

void at_line(const Recipe& recipe, const std::string& key, const std::function<void()>& work) {
  at_line(recipe.file, recipe.line_of(key), work);
}

std::string public_url(const std::string& url) {
  const auto query = url.find('?');
  const auto stand_in = query == url.npos ? "" : "?" + sha256(url.substr(query)).substr(0, 12);
  return text::without_credentials(url.substr(0, query)) + stand_in;
}

std::string describe_source(const Recipe& recipe) { return describe_source(recipe.source, recipe.file); }

std::string describe_source(const SourceSpec& source, const fs::path& recipe_file) {
  constexpr std::array kinds{"path", "git", "pypi", "url"};
  const bool on_host = source.location.starts_with('/');
  const auto location = on_host
                            ? fs::relative(source.location, fs::weakly_canonical(recipe_file).parent_path()).string()
                            : public_url(source.location);
  const auto version = source.ref + source.sha256;
  return fmt::format("{} {}{}{}", kinds.at(static_cast<std::size_t>(source.kind)), location, version.empty() ? "" : " ",
                     version);
}

std::string checksum(const Recipe& recipe) {
  // A field at its default is left out, so that a key of a later release leaves stored checksums valid.
  Sha256 hash;
  const auto add = [&](std::string_view label, const std::string& value) {
    if (!value.empty()) {
      hash.update(fmt::format("{} {} {}\n", label, value.size(), value));
    }
  };
  const auto add_set = [&](std::string_view label, std::vector<std::string> values) {
    std::ranges::sort(values);
    add(label, text::join(values, "\n"));
  };
  const auto add_source = [&](const SourceSpec& source) {
    add("source", describe_source(source, recipe.file));
    add("subdir", source.subdir);
    add_set("include", source.include);
    for (const auto& patch : source.patches) {
      add("patch", sha256_of_file(patch));
    }
  };
  const auto add_list = [&](std::string_view label, const std::optional<std::vector<std::string>>& words) {
    add(label, words ? fmt::format("{}\n{}", words->size(), text::join(*words, "\n")) : "");
  };
  const auto add_map = [&](std::string_view label, const std::map<std::string, std::string>& values) {
    for (const auto& [name, value] : values) {
      add(label, fmt::format("{}={}", name, value));
    }
  };
  add("name", recipe.name);
  add("base", recipe.base);
  add("runtime", recipe.runtime);
  add("platform", recipe.platform == linux_amd64 ? "" : std::string{recipe.platform.name});
  add_source(recipe.source);
  for (const auto& download : recipe.downloads) {
    add(download.unpack ? "unpack" : "download",
        text::join({text::without_credentials(download.url), download.sha256, download.to}, "\n"));
  }
  add("python", recipe.python);
  add("torch", recipe.torch);
  add("glibc", recipe.glibc);
  add_set("archs", to_strings(recipe.archs));
  add("rewrite_archs", recipe.rewrite_archs ? "" : "false");
  add("cxx_standard", recipe.cxx_standard == 0 ? "" : std::to_string(recipe.cxx_standard));
  add_set("system", recipe.system_packages);
  add_set("runtime_packages", recipe.runtime_packages);
  add_set("pip", recipe.pip_packages);
  add_map("env", recipe.env);
  add("build", recipe.build);
  add("repair", recipe.wheel.repair ? "" : "false");
  add("local_version", recipe.wheel.local_version.value_or(false) ? "true" : "");
  add("pin_torch", recipe.wheel.pin_torch.value_or(false) ? "true" : "");
  add_set("requires", recipe.wheel.requirements);
  add("extensions", recipe.extensions ? "listed" : "");
  for (const auto& extension : recipe.extensions.value_or(std::vector<ExtensionSpec>{})) {
    add_source(extension.source);
    add("extension's build", extension.build);
  }
  add("requirements", text::join(recipe.requirements_files, "\n"));
  add_set("artifacts", recipe.artifacts);
  add_list("precompile", recipe.precompile);
  add_map("image copy", recipe.image.copy);
  add("image workdir", recipe.image.workdir);
  add_map("image env", recipe.image.env);
  add("image user", recipe.image.user);
  add_list("image entrypoint", recipe.image.entrypoint);
  add_list("image cmd", recipe.image.cmd);
  return hash.hex();
}

std::string wheel_opt_outs(const Recipe& recipe) {
  return fmt::format("{}{}", recipe.wheel.local_version.value_or(true) ? "" : "no local version\n",
                     recipe.wheel.pin_torch.value_or(true) ? "" : "no pin of torch\n");
}

}  // namespace cuimg
