#pragma once

#include <string>

#include "recipe/lock/lock.hpp"
#include "recipe/recipe.hpp"

namespace cuimg {

// What the compile stage is to do. Only `revision` changes the wheel's bytes.
struct CompileOptions {
  enum class Task { wheel, build_requirements, all_requirements };

  Task task = Task::wheel;
  Jobs jobs;
  std::uint64_t outer_limit = 0;  // on memory, as in Budget
  std::uint64_t cache_limit = 0;
  bool read_cache = true;
  bool shortcuts = true;
  bool limit_log = false;  // as BuildKit needs
  std::uint64_t shard = 0;
  std::uint64_t shard_count = 0;
  std::string revision;  // of the source, for the version of a nightly wheel
};

// Where the image has the artifacts.
[[nodiscard]] std::string artifacts_folder(const Recipe& recipe);

// Empty if it stays that of the runtime image.
[[nodiscard]] std::string image_workdir(const Recipe& recipe);

// The text of cuimg/plan.json, from which the builder learns all that is not in its environment.
[[nodiscard]] std::string builder_settings(const Recipe& recipe, const Lock& lock, const CompileOptions& options);

}  // namespace cuimg
