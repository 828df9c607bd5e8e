#include "container/backend/dating.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "foundation/text/text.hpp"

namespace cuimg {
namespace {

// A COPY would give the time of the build to the folders that it changes.
step::Run as_command(const step::Copy& copy) {
  const auto file = "/run/copied/" + fs::path{copy.source}.filename().string();
  return {{{.from = copy.from, .source = copy.source, .target = file}},
          {"umask 022", "mkdir -p " + text::shell_quote(copy.target),
           fmt::format("cp {} {}", text::shell_quote(file), text::shell_quote(copy.target))}};
}

void date_files(Step& step) {
  // A tar file has its own times.
  if (const auto* copy = std::get_if<step::Copy>(&step);
      copy != nullptr && !copy->unpack && copy->target.ends_with('/')) {
    step = as_command(*copy);
  }
  if (auto* run = std::get_if<step::Run>(&step)) {
    run->mounts.push_back({.from = dating_context, .target = "/run/dating"});
    run->commands.push_back(fmt::format("/run/dating/launcher date {}", layer_time));
  }
}

}  // namespace

Stages with_dated_files(Stages stages, const std::string& target) {
  for (auto stage = std::ranges::find(stages, target, &Stage::name); stage != stages.end();
       stage = std::ranges::find(stages, stage->from, &Stage::name)) {
    std::ranges::for_each(stage->steps, date_files);
  }
  return stages;
}

}  // namespace cuimg
