#pragma once

#include "container/backend/engine.hpp"
#include "container/plan/plan.hpp"

namespace cuimg {

// An image, and how to come by it. A build has no network.
struct Image {
  std::string name;  // empty if only the build's success is wanted
  Stages stages;     // none for a registry's image
  fs::path context;
  std::string target;
  bool fresh = false;  // every step runs, though the engine has the image or its layers
  std::function<void(std::string_view)> on_line;
};

[[nodiscard]] EngineOutcome build_image(const Engine& engine, const Image& image);

void pull_image(const Engine& engine, const std::string& reference);

}  // namespace cuimg
