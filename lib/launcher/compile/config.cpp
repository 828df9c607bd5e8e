#include "launcher/compile/config.hpp"

#include <nlohmann/json.hpp>

#include "foundation/process/process.hpp"
#include "foundation/report/error.hpp"
#include "launcher/objcache/store.hpp"

namespace cuimg {

std::optional<LauncherConfig> load_launcher_config() {
  const auto path = env_var("CUIMG_LAUNCHER_CONFIG").value_or("/run/cuimg/launcher.json");
  if (!fs::exists(path)) {
    return std::nullopt;
  }
  try {
    const auto json = nlohmann::json::parse(read_file(path));
    const Budget wanted{json.value("jobs", std::uint64_t{0}), json.value("memory", std::uint64_t{0}),
                        json.value("outer_limit", std::uint64_t{0})};
    LauncherConfig config{.rewrite_archs = json.value("rewrite_archs", true),
                          .cxx_standard = json.value("cxx_standard", 0),
                          .budget = effective_budget(wanted, machine_budget()),
                          .state = json.value("state", "/run/cuimg/state"),
                          .cache = json.value("cache", ""),
                          .read_cache = json.value("read_cache", true),
                          .shortcuts = json.value("shortcuts", true),
                          .preload = json.value("preload", ""),
                          .cache_limit = json.value("cache_limit", default_cache_limit),
                          .shard = json.value("shard", std::uint64_t{0}),
                          .shard_count = json.value("shard_count", std::uint64_t{0})};
    for (const auto& arch : json.value("archs", nlohmann::json::array())) {
      config.archs.push_back({arch.at("target"), arch.value("cubin", true), arch.value("ptx", false)});
    }
    return config;
  } catch (const nlohmann::json::exception& error) {
    throw Error{ExitCode::bad_input,
                {.id = "file-error",
                 .message = std::string{"not a launcher configuration: "} + error.what(),
                 .fix = "correct the file, or remove it to run the compilers as they are",
                 .file = path}};
  }
}

}  // namespace cuimg
