#pragma once

#include <string>

#include "container/backend/engine.hpp"
#include "foundation/report/report.hpp"

// An engine may serve several CUIMG_HOMEs, whose builds know nothing of each other. So each prunes its own images.
namespace cuimg {

// At each use, and before the engine makes the image, so that a killed build leaves none that is not noted. Bases and
// final images are the user's to keep, and get no note. `size` is what the image adds to the one that it starts from.
void note_stage_image(const Engine& engine, const std::string& image, std::uint64_t size);

// Removes the least recently used beyond `limit` bytes, but none that was used in the last day.
void trim_stage_images(const Engine& engine, std::uint64_t limit);

// Removes the noted images from their engines, and reports them. One that its engine keeps stays noted.
void prune_stage_images(const fs::path& home, Report& report);

}  // namespace cuimg
