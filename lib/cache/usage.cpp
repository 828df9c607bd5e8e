#include "cache/usage.hpp"

#include <fmt/core.h>

#include <array>
#include <nlohmann/json.hpp>

#include "cache/compiles.hpp"
#include "engine/home.hpp"
#include "engine/stage_images.hpp"
#include "text/text.hpp"

namespace cuimg {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 12> parts{
    {{"store", "downloads, by hash"},
     {"git", "mirrors of git sources"},
     {"builds", "the last good build of each recipe"},
     {"layers", "Python interpreters"},
     {compile_cache_folder, "compiled steps"},
     {"engine", "scratch files of Buildah and Podman"},
     {"symbols", "what audits have found in each torch"},
     {"tools", "uv and rattler"},
     {"uv", "index metadata"},
     {"conda", "channel metadata"},
     {"logs", "logs of lock and reproduce"},
     {"tmp", "files of running or killed commands"}}};

// A running build may remove files meanwhile.
std::uint64_t size_of(const fs::path& folder) {
  std::uint64_t total = 0;
  std::error_code gone;
  for (fs::recursive_directory_iterator entry{folder, gone}; !gone && entry != end(entry); entry.increment(gone)) {
    std::error_code no_file;
    const auto size = entry->file_size(no_file);
    total += no_file || entry->is_symlink() ? 0 : size;
  }
  return total;
}

}  // namespace

void show_usage(const fs::path& home, Report& report) {
  nlohmann::ordered_json sizes;
  report.say(home.string());
  for (const auto& [name, purpose] : parts) {
    const auto size = size_of(home / name);
    sizes[name] = size;
    report.say(fmt::format("{:>10}  {:7} {}", text::format_size(size), name, purpose));
  }
  report.set("home", home.string());
  report.set("bytes", sizes);
  show_compile_cache(home / compile_cache_folder, report);
}

void prune(const fs::path& home, Report& report) {
  std::uint64_t freed = 0;
  with_home_alone(home, [&] {
    prune_stage_images(home, report);
    for (const auto& part : parts) {
      freed += size_of(home / part.first);
      fs::remove_all(home / part.first);
    }
  });
  report.set("freed", freed);
  report.say(fmt::format("freed {} in {}; bases and final images stay in the engine", text::format_size(freed),
                         home.string()));
}

}  // namespace cuimg
