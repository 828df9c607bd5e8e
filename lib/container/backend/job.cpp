#include "container/backend/job.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <random>

#include "container/backend/carrier.hpp"
#include "container/backend/limits.hpp"
#include "container/backend/working_containers.hpp"
#include "foundation/text/text.hpp"

namespace cuimg {
namespace {

// Where a container sees the folder that holds its script and its inputs.
constexpr auto job_target = "/cuimg-job";

class Container {
public:
  Container(const Engine& engine, const Job& job)
      : m_engine{engine},
        m_job{job},
        m_work{engine.home() / "tmp"},
        m_output{job.output.empty() ? m_work / "out" : job.output},
        m_name{fmt::format("cuimg-{}-{:08x}", job.attached ? "shell" : "job", std::random_device{}())},
        m_leftover{engine.name(), m_work.path()} {
    fs::create_directories(m_output);
    m_leftover.add(m_name);
  }

  JobOutcome run_with_buildah() {
    write_job_folder("");
    Engine::Arguments from{"from", "--pull=never", proxy(), "--name", m_name};
    std::ranges::copy(own_limits(), std::back_inserter(from));
    from.push_back(m_job.image);
    ask(from);
    auto arguments = with_flags("run", volumes());
    for (const auto& [image, folder] : m_job.image_mounts) {
      arguments.push_back(fmt::format("--mount=type=bind,from={0},source={1},target={1}", image, folder));
    }
    arguments.insert(arguments.end(), {"--", m_name, "sh", script()});
    return start(arguments);
  }

  JobOutcome run_with_podman() {
    write_job_folder("");
    auto arguments = with_flags("run", volumes());
    for (const auto& [image, folder] : m_job.image_mounts) {
      arguments.push_back(fmt::format("--mount=type=image,source={0},subpath={1},target={1}", image, folder));
    }
    // A signal ends the client, and removing the container ends the command: as process 1 it would ignore the signal.
    arguments.insert(arguments.end(), {"--rm", "--sig-proxy=false", "--pids-limit=0", proxy()});
    auto outcome = start(with_image(arguments));
    m_leftover.release();
    return outcome;
  }

  // The daemon may be on another machine, so files are copied, and the compile cache is a volume of its own.
  JobOutcome run_with_docker() {
    auto arguments = with_flags("create", {"--init"});
    for (const auto* proxy : {"http_proxy", "https_proxy", "no_proxy", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"}) {
      if (m_job.network && env_var(proxy)) {
        arguments.insert(arguments.end(), {"--env", proxy});
      }
    }
    for (const auto& [image, folder] : m_job.image_mounts) {
      arguments.push_back(
          fmt::format("--mount=type=image,source={},image-subpath={},target={}", image, folder.substr(1), folder));
    }
    std::optional<CacheCarrier> carrier;
    if (m_job.cache_limit > 0) {
      carrier.emplace(cache(), m_job.cache_limit);
      arguments.push_back(fmt::format("--volume=cuimg-compile:{}", compile_cache_target));
    }
    ask(with_image(arguments));

    if (carrier) {
      const auto held = m_work / "held";  // a new volume has none
      run(m_engine.command({"cp", fmt::format("{}:{}", m_name, CacheCarrier::list_in_engine()), held}));
      carrier->pack(fs::is_regular_file(fs::symlink_status(held)) ? read_file(held) : "", m_work / "job/cache");
    }
    write_job_folder(carrier ? CacheCarrier::commands(job_target + std::string{"/cache"}, "/out/cache") : "");
    ask({"cp", m_work / "job", m_name + ":" + job_target});
    auto outcome = start({"start", m_job.attached ? "--interactive" : "--attach", m_name});
    ask({"cp", m_name + ":/out/.", m_output});
    if (carrier) {
      carrier->unpack(m_output / "cache");
    }
    return outcome;
  }

private:
  [[nodiscard]] static std::string script() { return job_target + std::string{"/run.sh"}; }
  [[nodiscard]] fs::path cache() const { return m_engine.home() / compile_cache_folder; }
  [[nodiscard]] std::string proxy() const { return fmt::format("--http-proxy={}", m_job.network); }

  // A file, since the environment may hold a login, which an argument would show to the host's other users.
  void write_job_folder(const std::string& first) const {
    auto lines = "set -e\nmkdir -p /out\n" + first;
    fs::create_directories(m_work / "job");
    for (std::size_t index = 0; const auto& [from, to] : m_job.copies) {
      const auto name = std::to_string(++index);
      copy_whole_tree(from, m_work / "job" / name,
                      fs::copy_options::create_hard_links | fs::copy_options::copy_symlinks);
      lines += fmt::format("mkdir -p {2}\ncp -RP --preserve=mode {0}/{1}/. {2}\n", job_target, name, to);
    }
    lines += "status=0\n(\n";
    for (const auto& [name, value] : m_job.environment) {
      lines += fmt::format("export {}={}\n", name, text::shell_quote(value));
    }
    // A status above 128 is to mean that the engine itself was killed.
    lines += fmt::format("{}\n) || status={}\nexit $status\n", m_job.command, m_job.attached ? "$?" : "1");
    write_file(m_work / "job/run.sh", lines);
  }

  [[nodiscard]] Engine::Arguments volumes() {
    std::vector<std::pair<fs::path, std::string>> folders{{m_work / "job", job_target}, {m_output, "/out"}};
    if (m_job.cache_limit > 0) {
      fs::create_directories(folders.emplace_back(cache(), compile_cache_target).first);
    }
    Engine::Arguments flags;
    for (auto& [folder, target] : folders) {
      folder = fs::absolute(folder);
      if (text::contains(folder.native(), ":")) {  // --volume cannot escape one
        const auto link = (m_links ? *m_links : m_links.emplace()) / fs::path{target}.filename();
        fs::create_symlink(std::exchange(folder, link), link);
      }
      flags.push_back(fmt::format("--volume={}:{}:z", folder.string(), target));
    }
    return flags;
  }

  [[nodiscard]] Engine::Arguments with_flags(const std::string& verb, Engine::Arguments own) const {
    const bool tty = m_job.attached && isatty(STDIN_FILENO) != 0 && isatty(*m_job.attached) != 0;
    own.insert(own.begin(),
               {verb, "--user=0", m_job.network ? "--network=host" : "--network=none", fmt::format("--tty={}", tty)});
    std::ranges::copy(m_engine.run_flags(), std::back_inserter(own));
    return own;
  }

  [[nodiscard]] Engine::Arguments with_image(Engine::Arguments arguments) const {
    arguments.insert(arguments.end(),
                     {fmt::format("--interactive={}", m_job.attached.has_value()), "--pull=never", "--log-driver=none",
                      "--stop-timeout=0", "--entrypoint=sh", "--name", m_name, m_job.image, script()});
    return arguments;
  }

  void ask(const Engine::Arguments& arguments) const { require_success(m_engine.command(arguments)); }

  [[nodiscard]] JobOutcome start(const Engine::Arguments& arguments) const {
    auto invocation = m_engine.command(arguments);
    if (m_job.attached) {
      return {run_attached(invocation, *m_job.attached)};
    }
    invocation.on_line = m_job.on_line;
    auto outcome = follow(invocation);
    return {outcome.succeeded ? 0 : 1, std::move(outcome.last_output)};
  }

  const Engine& m_engine;
  const Job& m_job;
  TempDir m_work;
  std::optional<TempDir> m_links;
  fs::path m_output;
  std::string m_name;
  WorkingContainers m_leftover;
};

}  // namespace

bool mounts_images(const Engine& engine) {
  return engine.is_buildah() ||
         (engine.is_docker() ? engine.daemon().release >= 28 : engine.podman_release() >= std::pair{5, 1});
}

JobOutcome run_job(const Engine& engine, const Job& job) {
  Container container{engine, job};
  return engine.is_buildah()  ? container.run_with_buildah()
         : engine.is_docker() ? container.run_with_docker()
                              : container.run_with_podman();
}

}  // namespace cuimg
