#pragma once

#include <string>
#include <vector>

#include "check/project.hpp"

namespace cuimg {

// What a project says of itself. What it does not say is empty.
struct Metadata {
  std::string name;
  std::string version;
  std::string python;                     // comma-separated bounds, such as ">=3.9,<3.13"
  std::string torch;                      // likewise
  std::vector<std::string> requirements;  // of the wheel
  std::vector<std::string> modules;       // those to import as a smoke test
};

[[nodiscard]] Metadata read_metadata(const Project& project);

}  // namespace cuimg
