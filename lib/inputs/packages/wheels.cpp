#include "inputs/packages/wheels.hpp"

#include <fmt/core.h>
#include <re2/re2.h>
#include <toml++/toml.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <set>

#include "foundation/embedded/data.hpp"
#include "foundation/names/project_name.hpp"
#include "foundation/report/error.hpp"
#include "foundation/text/text.hpp"
#include "inputs/packages/pins.hpp"
#include "inputs/packages/sdists.hpp"
#include "inputs/packages/tools.hpp"
#include "inputs/packages/torch_index.hpp"
#include "net/fetch/python_index.hpp"
#include "net/fetch/url.hpp"
#include "recipe/cuda/compatibility.hpp"

namespace cuimg {
namespace {

bool is_wheel_url(const std::string& place) { return parse_url(place).value_or(Url{}).path.ends_with(".whl"); }

// PyPI has none of these.
bool is_nightly_torch(const std::string& release) { return text::contains(release, ".dev"); }

PipSettings settings_for(const std::optional<std::string>& flavour, const std::vector<std::string>& options,
                         const fs::path& source) {
  auto settings = pip_settings();
  const auto add = [&](std::vector<std::string>& places, const std::string& flag) {
    for (const auto& place : option_values(options, flag)) {
      if (const bool is_url = text::contains(place, "://"); is_url ? !is_wheel_url(place) : !source.empty()) {
        places.push_back(is_url ? place : file_url(source / place));
      }
    }
  };
  add(settings.index_urls, "--index");
  add(settings.find_links, "--links");
  std::ranges::move(option_values(options, "--trusted-host"), std::back_inserter(settings.trusted_hosts));
  if (flavour && !settings.no_index) {
    settings.index_urls.push_back(fmt::format("{}/{}", torch_index_url(), *flavour));
  }
  return settings;
}

// The newest platform that uv knows and this glibc serves.
std::string platform_for(const WheelQuery& query) {
  int minor = 28;
  RE2::PartialMatch(query.glibc, R"(^2\.(\d+))", &minor);
  return fmt::format("{}-manylinux_2_{}", query.platform.machine,
                     minor < 28   ? 17
                     : minor < 31 ? 28
                                  : std::min(minor, 40));
}

// Index URLs go by the environment, where other users cannot see a credential in them.
Invocation uv_compile(const WheelQuery& query, const PipSettings& settings, const fs::path& folder, Store& store) {
  Invocation uv{
      .argv = {resolver_tools(store) / "bin/uv", "pip", "compile", "--quiet", "--config-file=uv.toml", "--system-certs",
               "--python=python3", "--no-python-downloads", "--only-binary=:all:", "--python-version", query.python,
               "--python-platform", platform_for(query), "--excludes=excludes.in"},
      .env = {{"UV_CACHE_DIR", store.home() / "uv"}},
      .cwd = folder};
  // A project's own index comes first, so that no stranger's package on the public one can take a name of it.
  const bool has_own_index = !option_values(query.options, "--index").empty();
  uv.argv.emplace_back(has_own_index ? "--index-strategy=unsafe-first-match" : "--index-strategy=unsafe-best-match");
  if (std::ranges::count(query.options, "--pre") > 0) {
    uv.argv.emplace_back("--prerelease=allow");
  }
  if (settings.index_urls.empty()) {
    uv.argv.emplace_back("--no-index");
  } else {
    uv.env["UV_INDEX_URL"] = settings.index_urls.front();
    uv.env["UV_EXTRA_INDEX_URL"] = text::join({settings.index_urls.begin() + 1, settings.index_urls.end()}, " ");
  }
  for (const auto& place : settings.find_links) {
    if (text::contains(place, "://") || fs::exists(place)) {
      uv.argv.push_back("--find-links=" + (fs::exists(place) ? fs::absolute(place).string() : place));
    }
  }
  if (fs::exists(folder / "installed")) {
    uv.argv.push_back("--find-links=" + (folder / "installed").string());
  }
  for (const auto& host : settings.trusted_hosts) {
    uv.argv.push_back("--allow-insecure-host=" + host);
  }
  if (!settings.cert.empty()) {
    uv.env["SSL_CERT_FILE"] = settings.cert;
  }
  return uv;
}

struct Choice {
  Pin pin;
  std::string url;
};

// One [[packages]] table of a pylock.toml (PEP 751), in which uv has left only the files that it may install.
Choice read_package(const toml::table& package, const fs::path& folder, Store& store) {
  std::vector<Choice> choices;
  const auto add = [&](const toml::node& node) {
    const toml::node_view file{node};
    const auto url = file["url"].value_or(file_url(folder / file["path"].value_or("")));
    const auto name = parse_url(url).value().file_name();
    choices.push_back({{package["name"].value_or(""), package["version"].value_or(""), file["name"].value_or(name),
                        file["hashes"]["sha256"].value_or(""), file["size"].value_or(std::uint64_t{0})},
                       url});
  };
  if (const auto* wheels = package["wheels"].as_array()) {
    std::for_each(wheels->begin(), wheels->end(), add);
  } else {
    add(package.at("sdist"));
  }
  auto chosen = std::ranges::min(choices, {}, [](const Choice& choice) {
    return std::pair{choice.pin.file.ends_with("-any.whl"), choice.pin.file};
  });
  if (chosen.pin.sha256.empty()) {
    chosen.pin.sha256 = store.fetch_unpinned(chosen.pin.file, chosen.url);
  }
  return chosen;
}

// A release with wheels for other Pythons or platforms is compiled code, which only the recipe's own source may be.
bool is_sdist_only(const Pin& pin, const PipSettings& settings, Store& store) {
  return pin.kind() == Pin::Kind::sdist &&
         std::ranges::none_of(project_files(pin.name, settings, store.http()), [&](const IndexFile& file) {
           return file.name.ends_with(".whl") && text::contains(file.name, "-" + pin.version + "-");
         });
}

std::vector<std::string> exact_requirements(const Pins& pins) {
  std::vector<std::string> result;
  for (const auto& pin : pins) {
    result.push_back(fmt::format("{}=={}", pin.name, pin.version));
  }
  return result;
}

Pins installed_pins(const WheelQuery& query) {
  Pins pins;
  std::error_code none;
  for (const auto& file : std::set<fs::path>{fs::directory_iterator{query.installed, none}, {}}) {
    const auto parts = text::split(file.filename().string(), "-");
    if (const auto name = normalize_project_name(parts.at(0)); std::ranges::count(query.replaceable, name) == 0) {
      pins.push_back({name, parts.at(1), file});
    }
  }
  return pins;
}

std::vector<Choice> ask_uv(const WheelQuery& query, const PipSettings& settings, const Sdists& sdists, Store& store) {
  const TempDir folder;
  write_file(folder / "uv.toml", sdists.uv_settings());
  write_file(folder / "wanted.in", text::join(query.requirements, "\n") + (sdists.empty() ? "" : "\nsetuptools"));
  write_file(folder / "excludes.in", text::join(query.excludes, "\n"));
  const auto installed = installed_pins(query);
  for (const auto& pin : installed) {
    link_or_copy(pin.file, folder / "installed" / pin.file_name());
  }
  for (const auto& url : option_values(query.options, "--links")) {
    if (const auto name = is_wheel_url(url) ? parse_url(url).value().file_name() : ""; !name.empty()) {
      link_or_copy(store.fetch({name, store.fetch_unpinned(name, url)}), folder / "installed" / name);
    }
  }
  write_file(folder / "constraints.in", text::join(option_values(query.options, "--constraint"), "\n"));
  auto preferred = query.preferred;
  std::erase_if(preferred, [&](const Pin& pin) { return std::ranges::count(installed, pin.name, &Pin::name) > 0; });
  write_file(folder / "versions.txt", text::join(exact_requirements(joined(installed, preferred)), "\n"));
  write_file(folder / "installed.in", query.may_shadow ? "" : text::join(exact_requirements(installed), "\n"));
  const auto uv = uv_compile(query, settings, folder.path(), store);
  const auto compile = [&](const std::vector<std::string>& arguments) {
    auto invocation = uv;
    invocation.argv.insert(invocation.argv.end(), arguments.begin(), arguments.end());
    run_resolver(invocation, "resolving Python packages for Python " + query.python,
                 query.installed.empty()
                     ? "change `python`, `torch` or `packages.pip`; a compiled package needs a wheel on the index"
                     : "with `torch: base` the image's own packages stay: loosen what does not fit them, or name a "
                       "release as `torch`");
  };
  // uv takes its preferences from the output file, and only a pylock.toml names the files.
  compile({"wanted.in", "--constraints=installed.in", "--constraints=constraints.in", "--output-file=versions.txt"});
  compile({"versions.txt", "--no-deps", "--output-file=pylock.toml"});

  std::vector<Choice> choices;
  const auto pylock = toml::parse(read_file(folder / "pylock.toml"));
  if (const auto* packages = pylock["packages"].as_array()) {
    for (const auto& package : *packages) {
      const auto& table = *package.as_table();
      const auto is_it = [&](const Pin& pin) { return table["name"] == pin.name && table["version"] == pin.version; };
      if (std::ranges::none_of(installed, is_it)) {
        choices.push_back(read_package(table, folder.path(), store));
      }
    }
  }
  return choices;
}

}  // namespace

// Each round allows another package's sdists, or reads one that uv has chosen, until its choice stands.
Pins resolve_wheels(const WheelQuery& query, Store& store) {
  if (query.requirements.empty()) {
    return {};
  }
  require_network(store, "resolving Python packages");
  const auto settings = settings_for(flavour_on_torch_index(query.requirements), query.options, query.source);
  Sdists sdists{option_values(query.options, "--no-binary")};
  std::optional<Error> lack_of_wheels;
  for (;;) {
    std::vector<Choice> choices;
    try {
      choices = ask_uv(query, settings, sdists, store);
    } catch (const Error& error) {
      if (!sdists.allow_from(text::join(error.finding().evidence, "\n"))) {
        throw;
      }
      lack_of_wheels = error;
      continue;
    }
    Pins pins;
    bool stands = true;
    for (const auto& [pin, url] : choices) {
      if (pin.kind() != Pin::Kind::wheel && !sdists.has_read(pin)) {
        if (!query.compiles && lack_of_wheels && !is_sdist_only(pin, settings, store)) {
          throw Error{*lack_of_wheels};
        }
        sdists.read(pin, url, store);
        stands = false;
      }
      pins.push_back(pin);
    }
    if (stands) {
      return pins;
    }
  }
}

std::vector<Download> locate_wheels(const Pins& pins, const Lock& lock, Store& store) {
  const auto settings = settings_for(locked_torch_flavour(lock), locked_options(lock), {});
  std::vector<Download> downloads;
  for (const auto& pin : pins) {
    downloads.push_back({pin.file, pin.sha256, urls_of(pin.file, project_files(pin.name, settings, store.http()))});
    std::ranges::copy_if(
        option_values(locked_options(lock), "--links"), std::back_inserter(downloads.back().urls),
        [&](const std::string& url) { return parse_url(url).value_or(Url{}).file_name() == pin.file; });
    if (downloads.back().urls.empty()) {
      throw Error{ExitCode::failed, "download-not-found", fmt::format("no index has the locked {}", pin.file),
                  fmt::format("add its index to pip's settings, or run `cuimg lock --update {}`", pin.name)};
    }
  }
  return downloads;
}

std::vector<std::string> option_values(const std::vector<std::string>& options, const std::string& flag) {
  std::vector<std::string> values;
  for (const auto& option : options) {
    if (option.starts_with(flag + " ")) {
      values.push_back(option.substr(flag.size() + 1));
    }
  }
  return values;
}

const std::vector<std::string>& locked_options(const Lock& lock) { return lock.set(pin_set::sdists).wanted; }

std::vector<std::string> unstated_bounds(const std::string& torch, const std::vector<std::string>& requirements) {
  std::vector<std::string> bounds;
  const auto version = parse_version(torch);
  for (const auto& row : YAML::Load(std::string{data::read("lib/inputs/packages/data/torch_bounds.yaml")})) {
    const auto package = row["package"].Scalar();
    if (version && version < parse_version(row["until"].Scalar()) &&
        !RE2::PartialMatch(text::join(requirements, "\n"), "(?im)^" + package + R"( *[=~>])")) {
      bounds.push_back("--constraint " + package + row["bound"].Scalar());
    }
  }
  return bounds;
}

std::optional<std::string> flavour_on_torch_index(const std::vector<std::string>& requirements) {
  static const RE2 flavoured{R"((?m)^torch==(\S+)\+(cu\d+|cpu)(?: |$))"};
  std::string release;
  std::string flavour;
  if (!RE2::PartialMatch(text::join(requirements, "\n"), flavoured, &release, &flavour)) {
    return std::nullopt;
  }
  return is_nightly_torch(release) ? "nightly/" + flavour : flavour;
}

std::optional<std::string> locked_torch_flavour(const Lock& lock) {
  for (const auto& [name, set] : lock.packages) {
    if (auto flavour = flavour_on_torch_index(exact_requirements(set.pins))) {
      return flavour;
    }
  }
  return std::nullopt;
}

std::string torch_requirement(const std::string& torch, const Platform& platform) {
  const auto plus = std::min(torch.find('+'), torch.size());
  const auto release = torch.substr(0, plus);
  const bool minor_only = std::ranges::count(release, '.') == 1;
  const auto flavour = torch.substr(plus);
  const auto plain = plain_torch_has_cuda(platform, release) ? plain_torch_flavour(release) : "cpu";
  if (flavour.empty() || (flavour.substr(1) == plain && !is_nightly_torch(release))) {
    return fmt::format("torch=={}{}", release, minor_only ? ".*" : "");
  }
  return fmt::format("torch=={}{}{}", release, minor_only ? ".0" : "", flavour);
}

}  // namespace cuimg
