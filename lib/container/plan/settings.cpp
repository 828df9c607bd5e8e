#include "container/plan/settings.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "container/plan/unpinned.hpp"
#include "inputs/packages/pins.hpp"
#include "inputs/packages/torch_index.hpp"
#include "recipe/cuda/libraries.hpp"
#include "recipe/projects.hpp"

namespace cuimg {
namespace {

using Json = nlohmann::ordered_json;

// BuildKit drops all that a step prints after its first MiB.
constexpr int buildkit_log_limit = 500'000;

Json launcher_settings(const Recipe& recipe, const CompileOptions& options) {
  auto archs = Json::array();
  for (const auto& arch : recipe.archs) {
    archs.push_back({{"target", arch.target()}, {"cubin", arch.cubin}, {"ptx", arch.ptx}});
  }
  return {{"archs", archs},
          {"rewrite_archs", recipe.rewrite_archs},
          {"cxx_standard", recipe.cxx_standard},
          {"jobs", options.jobs.max},
          {"memory", options.jobs.memory},
          {"outer_limit", options.outer_limit},
          {"read_cache", options.read_cache},
          {"shortcuts", options.shortcuts},
          {"cache_limit", options.cache_limit},
          {"shard", options.shard},
          {"shard_count", options.shard_count}};
}

Json wheel_settings(const WheelOptions& wheel, const Lock& lock, const std::string& revision) {
  const auto or_null = [](std::optional<bool> value) { return value ? Json(*value) : Json{}; };
  const Json nightly{{"date", lock.nightly}, {"revision", revision}, {"tag", lock.source.tag}};
  return {{"repair", wheel.repair},
          {"local_version", or_null(wheel.local_version)},
          {"pin_torch", or_null(wheel.pin_torch)},
          {"requires", wheel.requirements},
          {"nightly", lock.nightly.empty() ? Json{} : nightly}};
}

// The names of the Python packages that the final image is given.
std::vector<std::string> image_packages(const Lock& lock) {
  std::vector<std::string> names;
  std::ranges::transform(
      joined(joined(lock.set(pin_set::torch).pins, lock.set(pin_set::image).pins), lock.set(pin_set::sdists).pins),
      std::back_inserter(names), &Pin::name);
  if (!is_pinned(lock) && lock.packages.contains(pin_set::torch)) {
    names.emplace_back("torch");
  }
  return names;
}

Json project_settings(const Recipe& recipe, const Lock& lock) {
  auto projects = Json::array();
  for (const auto& project : locked_projects(recipe, lock)) {
    projects.push_back({{"folder", project.folder}, {"build", project.build}, {"extras", project.extras}});
  }
  return projects;
}

Json image_settings(const Recipe& recipe, const Lock& lock) {
  const auto& image = recipe.image;
  auto copies = Json::array();
  for (const auto& [from, to] : image.copy) {
    copies.push_back({folder_in_source(recipe, from), to});
  }
  auto command = image.entrypoint.value_or(std::vector<std::string>{});
  std::ranges::copy(image.cmd.value_or(std::vector<std::string>{}), std::back_inserter(command));
  return {{"copy", copies},
          {"workdir", image_workdir(recipe)},
          {"env", image.env},
          {"user", image.user.empty() ? lock.runtime.value_or(lock.base).user : image.user},
          {"command", command}};
}

// With a lock, the host has read the files.
Json requirements_settings(const Recipe& recipe, const Lock& lock) {
  if (is_pinned(lock) || recipe.requirements_files.empty()) {
    return {};
  }
  return {{"paths", recipe.requirements_files}, {"torch", recipe.torch}, {"torch_index", torch_index}};
}

}  // namespace

std::string artifacts_folder(const Recipe& recipe) { return "/opt/artifacts/" + recipe.name; }

std::string image_workdir(const Recipe& recipe) {
  return recipe.image.workdir.empty() && !recipe.artifacts.empty() ? artifacts_folder(recipe) : recipe.image.workdir;
}

std::string builder_settings(const Recipe& recipe, const Lock& lock, const CompileOptions& options) {
  constexpr std::array tasks{"wheel", "build-requirements", "all-requirements"};
  const Json settings{{"task", tasks.at(static_cast<std::size_t>(options.task))},
                      {"name", full_name(recipe)},
                      {"project_name", recipe.name},
                      {"pinned", is_pinned(lock)},
                      {"subdir", recipe.source.subdir},
                      {"application", recipe.is_application()},
                      {"projects", project_settings(recipe, lock)},
                      {"requirements", requirements_settings(recipe, lock)},
                      {"precompile", recipe.precompile ? Json(*recipe.precompile) : Json{}},
                      {"artifacts",
                       {{"build", recipe.artifacts.empty() ? "" : recipe.build},
                        {"paths", recipe.artifacts},
                        {"folder", artifacts_folder(recipe)}}},
                      {"image", image_settings(recipe, lock)},
                      {"ignore", recipe.ignore},
                      {"log_limit", options.limit_log ? buildkit_log_limit : 0},
                      {"launcher", launcher_settings(recipe, options)},
                      {"wheel", wheel_settings(recipe.wheel, lock, options.revision)},
                      {"check",
                       {{"imports", recipe.smoke_imports},
                        {"lenient", std::ranges::count(recipe.ignore, "import-failed") > 0},
                        {"compiles_at_first_use", compiles_at_first_use(recipe, lock)}}},
                      {"own_torch", recipe.torch == "base"},
                      {"pip_packages", recipe.pip_packages},
                      {"image_packages", image_packages(lock)},
                      {"host_libraries", soname_patterns({LibraryKind::driver, LibraryKind::cluster})},
                      {"cuda_libraries", soname_patterns({LibraryKind::cuda})}};
  std::string lines;  // one for each key, which is short to read and to compare
  for (const auto& [name, value] : settings.items()) {
    lines += (lines.empty() ? "{ \"" : ",\n  \"") + name +
             "\": " + value.dump(-1, ' ', false, Json::error_handler_t::replace);
  }
  return lines + "\n}\n";
}

}  // namespace cuimg
