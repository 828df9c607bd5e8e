#pragma once

#include <string>

#include "foundation/names/image_reference.hpp"
#include "net/fetch/http.hpp"
#include "release/publish/built.hpp"

namespace cuimg {

struct PushedImage {
  std::string name;  // in full, with its tag
  Effect effect;
};

// Has the engine that built the wheels' image push it to `reference`, unless the registry has it under that tag.
// Throws `already-published` if the tag names another image.
PushedImage push_image(const std::vector<BuiltWheel>& wheels, const std::string& reference, const Http& http,
                       bool dry_run);

// The same for a tag that moves. Returns the digest of the manifest, by which the image is found after it has.
[[nodiscard]] std::string push_over_tag(const BuiltImage& built, const ImageReference& image, const Http& http);

}  // namespace cuimg
