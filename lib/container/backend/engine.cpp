#include "container/backend/engine.hpp"

#include <fmt/core.h>
#include <re2/re2.h>
#include <unistd.h>

#include <algorithm>

#include "container/backend/image.hpp"
#include "container/backend/limits.hpp"
#include "container/backend/rootless.hpp"
#include "container/launcher.hpp"
#include "foundation/process/disk_full.hpp"
#include "foundation/report/bad_usage.hpp"
#include "foundation/report/error.hpp"
#include "foundation/text/text.hpp"

namespace cuimg {
namespace {

const Engine::Arguments engine_names{"buildah", "podman", "docker"};
constexpr std::size_t output_kept = 1 << 14;
constexpr int killed_status = 128;  // and above

EngineOutcome try_out(const Engine& engine) {
  const TempDir context{engine.scratch()};
  write_file(context / "launcher", launcher_program(), true);
  const Stage stage{"try", "scratch", "", {step::Run{{{.target = "/try"}}, {}, {"/try/launcher", "budget"}}}};
  try {
    return build_image(engine, {.stages = {stage}, .context = context.path(), .target = "try", .fresh = true});
  } catch (const Error& error) {
    if (error.finding().id != "engine-failed") {
      throw;
    }
    return {.last_output = error.what()};  // another engine may do
  }
}

}  // namespace

Engine::Engine(std::string name, Arguments runtime_flags, fs::path home)
    : m_name{std::move(name)}, m_runtime_flags{std::move(runtime_flags)}, m_home{std::move(home)} {}

void Engine::check_name(const std::string& name) {
  if (!name.empty() && std::ranges::find(engine_names, name) == engine_names.end()) {
    throw bad_usage(fmt::format("'{}' is not an engine", name), "choose one of " + text::join(engine_names, ", "));
  }
}

Engine Engine::untried(const std::string& name, const fs::path& home) {
  check_name(name);
  return {name, {}, home};
}

std::string Engine::describe() const {
  const auto program = find_program(m_name).value();
  return fmt::format("{} {} {} {}", program.string(), fs::last_write_time(program).time_since_epoch().count(),
                     geteuid(), text::join(m_runtime_flags, " "));
}

const Daemon& Engine::daemon() const {
  if (!m_daemon) {
    auto& daemon = m_daemon.emplace();
    constexpr auto format =
        "--format={{.DockerRootDir}}\n{{.Name}}\n{{.ClientInfo.Context}} {{.ServerVersion}} {{.DriverStatus}}";
    const auto said = is_docker() ? run(command({"info", format})).out : "";
    RE2::PartialMatch(said, R"(^(.*)\n(.*)\n)", &daemon.folder, &daemon.host);
    RE2::PartialMatch(said, R"(^.*\n.*\n(\S+) v?(\d+))", &daemon.builder, &daemon.release);
    daemon.has_containerd_store = text::contains(said, "io.containerd.snapshotter");
  }
  return *m_daemon;
}

std::pair<int, int> Engine::podman_release() const {
  if (!m_podman_release) {
    auto& [major, minor] = m_podman_release.emplace();
    RE2::PartialMatch(run(command({"--version"})).out, R"((\d+)\.(\d+))", &major, &minor);
  }
  return *m_podman_release;
}

bool Engine::forget_trial() const { return !m_just_tried && fs::remove(trial_note()); }

Engine Engine::find(const std::string& name, const fs::path& home) {
  std::vector<std::string> reasons;
  for (const auto& candidate : name.empty() ? engine_names : std::vector{name}) {
    if (!find_program(candidate)) {
      reasons.push_back(candidate + ": not installed");
      continue;
    }
    std::vector<Engine> ways{{candidate, {}, home}};
    if (candidate != "docker" && find_program("runc")) {
      ways.push_back({candidate, {"--runtime=runc"}, home});  // crun refuses hybrid cgroups
    }
    for (const auto& engine : ways) {
      if (fs::exists(engine.trial_note()) && read_file(engine.trial_note()) == engine.describe()) {
        return engine;
      }
    }
    EngineOutcome outcome;
    for (auto& engine : ways) {
      if (outcome = try_out(engine); outcome.succeeded) {
        require_subordinate_ids(engine);
        replace_file(engine.trial_note(), engine.describe());
        engine.m_just_tried = true;
        return engine;
      }
    }
    reasons.push_back(fmt::format("{}: {}", candidate, text::join(last_lines(outcome.last_output, 2), " ")));
  }
  throw Error{ExitCode::unavailable,
              {.id = "no-engine",
               .message = name.empty() ? "no container engine works here" : name + " does not work here",
               .fix = "install buildah and runc, or start Docker with BuildKit",
               .evidence = reasons}};
}

Invocation Engine::command(Arguments arguments) const {
  arguments.insert(arguments.begin(), m_name);
  fs::create_directories(scratch());
  Invocation invocation{.argv = std::move(arguments), .env = {{"DOCKER_BUILDKIT", "1"}}};
  // Buildah spools whole layers in TMPDIR. With no session's folder, a rootless one would keep its state there too,
  // which all its processes must share.
  if (geteuid() == 0 || env_var("XDG_RUNTIME_DIR")) {
    invocation.env["TMPDIR"] = scratch();
  }
  return invocation;
}

Engine::Arguments Engine::run_flags() const {
  auto flags = m_runtime_flags;
  if (m_name == "podman") {  // Buildah takes them when it makes the container
    std::ranges::copy(own_limits(), std::back_inserter(flags));
  }
  return flags;
}

bool Engine::has_image(const std::string& name, const std::string& id) const {
  const auto described = run(command({"inspect", "--type=image", name}));
  return described.status == 0 && text::contains(described.out, id.substr(id.find(':') + 1));
}

EngineOutcome follow(Invocation invocation, const std::function<bool(std::string_view)>& hide) {
  EngineOutcome outcome;
  invocation.on_line = [&, pass_on = invocation.on_line](std::string_view line) {
    if (hide && hide(line)) {
      return;
    }
    auto& kept = outcome.last_output.append(line).append("\n");
    kept.erase(0, kept.size() - std::min(kept.size(), output_kept));
    if (pass_on) {
      pass_on(line);
    }
  };
  const int status = run(invocation).status;
  const auto& engine = invocation.argv.front();
  if (status > killed_status) {
    throw Error{ExitCode::failed,
                {.id = "engine-failed",
                 .message = fmt::format("{} was ended by signal {}", engine, status - killed_status),
                 .fix = "run the command again; if it recurs, see whether `dmesg` tells of a lack of memory",
                 .evidence = last_lines(outcome.last_output, 4)}};
  }
  outcome.succeeded = status == 0;
  if (!outcome.succeeded) {
    throw_if_disk_full(engine, text::join(last_lines(outcome.last_output, 4), "\n"));
  }
  return outcome;
}

void require_success(const Invocation& invocation) {
  if (const auto outcome = follow(invocation); !outcome.succeeded) {
    throw Error{ExitCode::failed,
                {.id = "engine-failed",
                 .message = fmt::format("`{} {}` failed", invocation.argv.at(0), invocation.argv.at(1)),
                 .fix = "run `cuimg doctor`",
                 .evidence = last_lines(outcome.last_output)}};
  }
}

}  // namespace cuimg
