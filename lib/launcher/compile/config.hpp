#pragma once

#include <optional>
#include <vector>

#include "foundation/files/files.hpp"
#include "launcher/nvcc/targets.hpp"
#include "launcher/schedule/budget.hpp"

namespace cuimg {

struct LauncherConfig {
  std::vector<nvcc::Target> archs;
  bool rewrite_archs = true;
  int cxx_standard = 0;  // the least one
  Budget budget;         // with no zeros left
  fs::path state;
  fs::path cache;  // empty for none
  bool read_cache = true;
  bool shortcuts = true;
  std::string preload;            // a library for nvcc's tools, as one of the shortcuts
  std::uint64_t cache_limit = 0;  // bytes
  std::uint64_t shard = 0;        // from 1; see shard.hpp
  std::uint64_t shard_count = 0;  // 0 for a whole build
};

// From $CUIMG_LAUNCHER_CONFIG or /run/cuimg/launcher.json. Absent if there is no such file.
[[nodiscard]] std::optional<LauncherConfig> load_launcher_config();

}  // namespace cuimg
