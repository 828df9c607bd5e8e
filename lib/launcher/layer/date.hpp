#pragma once

#include <ctime>

#include "foundation/files/files.hpp"

namespace cuimg {

// When this container was started, or a moment before.
[[nodiscard]] std::time_t container_start();

// Gives `time` to all on the file system of `root` that has changed at `since` or later.
void date_changes(const fs::path& root, std::time_t since, std::time_t time);

}  // namespace cuimg
