#include <fmt/core.h>

#include "build/context/engine_host.hpp"
#include "build/doctor/checks.hpp"
#include "container/backend/rootless.hpp"
#include "foundation/text/text.hpp"
#include "launcher/schedule/budget.hpp"

namespace cuimg::doctor {
namespace {

constexpr std::uint64_t least_disk = 1ULL << 30;   // no base fits into less
constexpr std::uint64_t ample_disk = 12ULL << 30;  // a first build with torch
constexpr std::uint64_t ample_memory = 4ULL << 30;

Seen check_disk(const fs::path& folder, const std::string& fix) {
  const auto free = fs::space(folder).available;
  const auto detail = fmt::format("{} has {} free", folder.string(), text::format_size(free));
  if (free < least_disk) {
    throw Error{ExitCode::failed, "disk-full", detail, fix};
  }
  return free >= ample_disk
             ? Seen{detail}
             : with_warning(detail + ", and a first build with torch needs " + text::format_size(ample_disk),
                            "low-disk", fix);
}

}  // namespace

Seen check_home(const fs::path& home) {
  const TempDir writable{home / "tmp"};
  return check_disk(home, "run `cuimg cache prune`, or point CUIMG_HOME at a larger disk");
}

Seen check_storage(const Engine& engine) {
  if (const auto warning = slow_storage(engine)) {
    return {warning->message, warning};
  }
  const auto folder = engine_folder(engine);
  if (!folder) {
    return not_checked(engine.name() + " names no folder of this host");
  }
  return check_disk(*folder, engine.is_docker()
                                 ? "run `docker system prune`, or move `data-root` in daemon.json to a larger disk"
                                 : "remove old images, or move `graphroot` in storage.conf to a larger disk");
}

Seen check_memory() {
  const auto budget = machine_budget();
  const auto detail = fmt::format("{} for compilers, on {} core{}", text::format_size(budget.memory), budget.jobs,
                                  budget.jobs == 1 ? "" : "s");
  return budget.memory >= ample_memory
             ? Seen{detail}
             : with_warning(detail + "; one source with torch's headers can need " + text::format_size(ample_memory),
                            "low-memory", "give the machine, or the container that cuimg runs in, more memory");
}

Seen check_programs() {
  std::vector<std::string> missing;
  for (const auto* program : {"git", "mmdebstrap", "dpkg-deb"}) {
    if (!find_program(program)) {
      missing.emplace_back(program);
    }
  }
  return missing.empty()
             ? Seen{"git, mmdebstrap and dpkg-deb are installed"}
             : with_warning("not installed: " + text::join(missing, ", "), "missing-tool",
                            "install git for patches, and mmdebstrap and dpkg for the bases that cuimg assembles");
}

Seen check_gpu() {
  const auto answer = run({.argv = {"nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader"}});
  const auto cards = text::split(text::replace_all(answer.out, ", ", " with driver "), "\n");
  if (answer.status == 0 && !cards.empty()) {
    return {text::join(cards, ", ")};
  }
  const bool has_driver = answer.status != 127;
  const std::string detail = has_driver ? "nvidia-smi finds no GPU" : "there is no nvidia-smi";
  return {detail, Finding{.id = "no-gpu",
                          .severity = Severity::note,
                          .message = detail + "; builds need no GPU",
                          .fix = "run `cuimg smoke` on a host with a card and NVIDIA's driver",
                          .evidence = last_lines(has_driver ? answer.out + answer.err : "", 3)}};
}

}  // namespace cuimg::doctor
