#pragma once

#include "container/backend/job.hpp"
#include "container/plan/plan.hpp"
#include "recipe/lock/lock.hpp"
#include "recipe/recipe.hpp"

namespace cuimg {

// A stage that many builds have in common, and that is built once, into an image.
struct SharedStage {
  std::string name;
  std::string installs;  // in words
  std::string image;
  Stages stages;
  std::uint64_t size = 0;  // of the packages that it installs, unpacked; an estimate
};

// The plan as `cuimg build` runs it: in parts, so that an engine need not hash the inputs of one part to learn that it
// has it already.
struct BuildParts {
  std::vector<SharedStage> shared;
  Job compile;   // the paths of its copies are below the context
  Stages image;  // they take the compile's /out from the context's `out`
  Stages check;  // the same without the image, in one step
};

// Without `image_mounts`, the compile's image has a copy of what it would mount.
[[nodiscard]] BuildParts split_build(const Recipe& recipe, const Lock& lock, bool image_mounts);

}  // namespace cuimg
