#pragma once

#include <optional>

#include "container/backend/engine.hpp"

namespace cuimg {

// The launcher's cache: below CUIMG_HOME, and in a container.
inline constexpr auto compile_cache_folder = "compile";
inline constexpr auto compile_cache_target = "/var/cache/cuimg";

// A command to run as root in a container, of which nothing is kept but /out.
struct Job {
  std::string image;
  std::vector<std::pair<std::string, std::string>> environment;
  std::vector<std::pair<fs::path, std::string>> copies;           // of the host's folders, which are below CUIMG_HOME
  std::vector<std::pair<std::string, std::string>> image_mounts;  // a folder of another image, at its own path
  std::string command;                                            // for sh
  fs::path output;                                                // gets /out, also if the command fails
  bool network = false;                                           // the host's, with its proxy settings
  std::uint64_t cache_limit = 0;  // unless it is 0, the job has the compile cache, which may grow to this size
  std::function<void(std::string_view)> on_line;
  std::optional<int> attached;  // when set, the command has this process's terminal, and this as its standard output
};

// Whether it can give a job `image_mounts`.
[[nodiscard]] bool mounts_images(const Engine& engine);

struct JobOutcome {
  int status = 0;  // an attached command's own; else 0 or 1
  std::string last_output;
};

[[nodiscard]] JobOutcome run_job(const Engine& engine, const Job& job);

}  // namespace cuimg
