#include "container/backend/image.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "container/backend/dating.hpp"
#include "container/backend/limits.hpp"
#include "container/backend/working_containers.hpp"
#include "container/launcher.hpp"
#include "container/plan/printer.hpp"
#include "foundation/names/image_reference.hpp"
#include "foundation/process/disk_full.hpp"
#include "foundation/report/error.hpp"
#include "foundation/text/text.hpp"

namespace cuimg {
namespace {

// Why a pull failed, by the words of the engines and of Go's network library. The first that fits counts.
struct PullFault {
  const char* words;
  ExitCode code;
  const char* id;
  const char* fix;
};

constexpr std::array pull_faults{
    PullFault{R"(dial tcp|proxyconnect|connection re(set|fused)|timeout|deadline exceeded|EOF|x509:|)"
              R"(too ?many ?requests|(status|StatusCode)\D{0,30}(429|5\d\d)\b)",
              ExitCode::unavailable, "network-error",
              "check the engine's connection, proxy and certificates, then try again"},
    PullFault{"unauthorized|access .*denied|authentication required|invalid username", ExitCode::failed,
              "registry-denied", "log the engine in to the registry"},
    PullFault{R"((manifest|name|blob) unknown|(status|StatusCode)\D{0,30}404\b)", ExitCode::failed, "image-not-found",
              "if the registry has dropped the pinned image, run `cuimg lock --update`"},
    PullFault{"", ExitCode::failed, "engine-failed", "read what the engine said"}};

bool dates_own_files(const Engine& engine, const Image& image) {
  return engine.daemon().repeats_layers() && !image.name.empty();
}

// BuildKit keeps a copy of a context, by its folder's name, and sends only what differs in size or time. The images
// that are kept share one name, so that it holds the packages of just one. Others have files of equal size and time.
fs::path context_to_send(const Engine& engine, const Image& image, const fs::path& work) {
  if (!engine.is_docker() || image.fresh) {
    return image.context;
  }
  fs::create_directory_symlink(fs::absolute(image.context), work / "cuimg-packages");
  return work / "cuimg-packages";
}

Engine::Arguments build_arguments(const Engine& engine, const Image& image, const fs::path& work) {
  Engine::Arguments arguments{"build", "--network=none", "--target", image.target};
  arguments += engine.runtime_flags();
  if (engine.is_docker()) {
    arguments += {"--progress=plain"};
  } else {
    arguments += own_limits();
    arguments += {"--log-level=debug",
                  "--force-rm",
                  "--pull=never",
                  "--identity-label=false",
                  "--http-proxy=false",
                  "--timestamp",
                  std::to_string(layer_time),
                  fmt::format("--layers={}", !image.fresh)};
  }
  if (dates_own_files(engine, image)) {
    arguments += {fmt::format("--build-arg=SOURCE_DATE_EPOCH={}", layer_time),
                  fmt::format("--build-context={}={}", dating_context, (work / dating_context).string())};
  }
  if (image.fresh) {
    arguments += {"--no-cache"};
  }
  // --output is a list with commas, so its folder is the working one.
  arguments += image.name.empty() ? Engine::Arguments{"--output=type=local,dest=."}
                                  : Engine::Arguments{"--tag=" + image.name, "--iidfile", work / "id"};
  return arguments += {"--file", work / "Dockerfile", context_to_send(engine, image, work)};
}

// With the containerd store, --iidfile may give the config's digest, by which Docker does not find the image.
std::string id_in_docker(const Engine& engine, const std::string& name) {
  return run_checked(engine.command({"image", "inspect", "--format={{.Id}}", name}), "engine-failed",
                     "run `cuimg doctor`");
}

EngineOutcome build_once(const Engine& engine, const Image& image) {
  const TempDir work{engine.scratch()};
  auto stages = image.stages;
  if (dates_own_files(engine, image)) {
    write_file(work / dating_context / "launcher", launcher_program(), true);
    stages = with_dated_files(stages, image.target);
  }
  write_file(work / "Dockerfile", print_dockerfile(stages));
  auto invocation = engine.command(build_arguments(engine, image, work.path()));
  if (engine.is_docker()) {
    invocation.env["BUILDX_BUILDER"] = engine.daemon().builder;
    invocation.env["BUILDX_NO_DEFAULT_ATTESTATIONS"] = "1";  // they hold the time, and make an index of the image
  }
  fs::create_directory(invocation.cwd = work / "out");
  invocation.on_line = image.on_line;

  WorkingContainers containers{engine.name(), work.path()};
  auto outcome = follow(invocation, [&](std::string_view line) { return containers.take(line); });
  containers.release();
  if (outcome.succeeded && image.fresh && !image.name.empty()) {
    const std::string id{text::trim(engine.is_docker() ? id_in_docker(engine, image.name) : read_file(work / "id"))};
    outcome.image_id = "sha256:" + id.substr(id.find(':') + 1);
  }
  return outcome;
}

}  // namespace

EngineOutcome build_image(const Engine& engine, const Image& image) {
  // Buildah goes through all images of its storage, and stumbles when another build removes or uses one meanwhile.
  static const RE2 lost_a_race{R"((?m)^Error: .*((layer|image) not known|image is in use by a container)$)"};
  for (int retries = 2;; --retries) {
    auto outcome = build_once(engine, image);
    if (outcome.succeeded || retries == 0 || !RE2::PartialMatch(outcome.last_output, lost_a_race)) {
      return outcome;
    }
  }
}

void pull_image(const Engine& engine, const std::string& reference) {
  std::vector<std::string> arguments{"pull", "--quiet", reference};
  if (!engine.is_docker() && parse_image_reference(reference).is_loopback()) {
    arguments.insert(arguments.begin() + 1, "--tls-verify=false");  // as Docker does by itself
  }
  const auto outcome = run(engine.command(arguments));
  if (outcome.status == 0) {
    return;
  }
  throw_if_disk_full(engine.name(), outcome.err);
  const auto said =
      text::replace_all(outcome.err, "/" + parse_image_reference(reference).repository, "");  // it may hold such a word
  const auto& fault =
      *std::ranges::find_if(pull_faults, [&](const PullFault& known) { return RE2::PartialMatch(said, known.words); });
  throw Error{fault.code,
              {.id = fault.id,
               .message = fmt::format("{} could not pull {}", engine.name(), reference),
               .fix = fault.fix,
               .evidence = last_lines(outcome.err)}};
}

}  // namespace cuimg
