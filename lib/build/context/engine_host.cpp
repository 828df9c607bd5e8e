#include "build/context/engine_host.hpp"

#include <sys/utsname.h>

#include "foundation/text/size.hpp"
#include "foundation/text/text.hpp"
#include "launcher/schedule/budget.hpp"

namespace cuimg {

std::optional<fs::path> engine_folder(const Engine& engine) {
  utsname own{};
  uname(&own);
  if (engine.is_docker() && engine.daemon().host != own.nodename) {
    return std::nullopt;
  }
  const auto* format = engine.is_buildah() ? "--format={{.store.GraphRoot}}" : "--format={{.Store.GraphRoot}}";
  const fs::path folder =
      engine.is_docker() ? engine.daemon().folder : std::string{text::trim(run(engine.command({"info", format})).out)};
  std::error_code unreachable;
  return fs::exists(folder, unreachable) ? std::optional{folder} : std::nullopt;
}

std::optional<std::uint64_t> layers_in_reserve(const Engine& engine) {
  if (!engine.is_docker()) {
    return 0;
  }
  if (engine.daemon().has_containerd_store) {
    return std::nullopt;
  }
  const std::string label = "Build Cache ";
  const auto usage = run(engine.command({"system", "df", "--format", "{{.Type}} {{.Size}}"})).out;
  for (const auto& line : text::split(usage, "\n")) {
    if (line.starts_with(label)) {
      return text::to_size(line.substr(label.size()));
    }
  }
  return std::nullopt;
}

CompileOptions within_own_limits(CompileOptions options, const Engine& engine, const fs::path& root) {
  const auto limits = budget_for_container(root);
  if ((limits.jobs == 0 && limits.outer_limit == 0) || (engine.is_docker() && !engine_folder(engine))) {
    return options;
  }
  options.jobs.max = options.jobs.max == 0 ? limits.jobs : options.jobs.max;
  if (!engine.is_docker()) {
    options.outer_limit = limits.outer_limit;
  } else if (options.jobs.memory == 0 && limits.outer_limit > 0) {
    // The daemon's containers are in no group of ours, so the limit is only a default, and all of it is theirs.
    options.jobs.memory = machine_budget(root).memory;
  }
  return options;
}

}  // namespace cuimg
