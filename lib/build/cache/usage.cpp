#include "build/cache/usage.hpp"

#include <fmt/core.h>

#include "build/cache/compiles.hpp"
#include "container/backend/home.hpp"
#include "container/backend/home_layout.hpp"
#include "container/backend/stage_images.hpp"
#include "foundation/files/trim.hpp"
#include "foundation/text/text.hpp"

namespace cuimg {
namespace {

// Gives the bytes that it frees.
std::uint64_t prune_part(const fs::path& home, const std::string& part, Report& report) {
  const auto before = size_of_tree(home / part);
  const auto [own, foreign] = entries_of_home(home, part);
  for (const auto& entry : own) {
    fs::remove_all(entry);
  }
  if (!foreign.empty()) {
    report.add({.id = "not-pruned",
                .severity = Severity::note,
                .message = fmt::format("{} has {} entries that cuimg did not write, such as {}", (home / part).string(),
                                       foreign.size(), foreign.front().filename().string()),
                .fix = "delete them yourself if you do not need them"});
  }
  return before - size_of_tree(home / part);
}

}  // namespace

void show_usage(const fs::path& home, Report& report) {
  auto& sizes = report.results.bytes.emplace();
  report.say(home.string());
  for (const auto& [name, purpose, entries] : home_parts()) {
    const auto size = size_of_tree(home / name);
    sizes[name] = size;
    report.say(fmt::format("{:>10}  {:7} {}", text::format_size(size), name, purpose));
  }
  report.results.home = home.string();
  show_compile_cache(home / compile_cache_folder, report);
}

void prune(const fs::path& home, Report& report) {
  std::uint64_t freed = 0;
  with_home_alone(home, [&] {
    prune_stage_images(home, report);
    for (const auto& part : home_parts()) {
      freed += prune_part(home, part.name, report);
    }
  });
  report.results.freed = freed;
  report.say(fmt::format("freed {} in {}; bases and final images stay in the engine", text::format_size(freed),
                         home.string()));
}

}  // namespace cuimg
