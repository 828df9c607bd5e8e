#pragma once

#include <optional>
#include <string>
#include <vector>

#include "foundation/files/files.hpp"
#include "foundation/process/process.hpp"

namespace cuimg {

// What differs between Docker daemons.
struct Daemon {
  std::string builder;  // its own, which sees its images. The user may have selected one with a store of its own
  int release = 0;      // the major version
  bool has_containerd_store = false;
  std::string folder;  // of its data
  std::string host;

  // Whether a layer of the same files has the same digest. In the classic store, a removed file leaves the time.
  [[nodiscard]] bool repeats_layers() const { return has_containerd_store && release >= 26; }
};

// The command line of Buildah, Podman or Docker.
class Engine {
public:
  using Arguments = std::vector<std::string>;

  // The first of buildah, podman and docker that works, or only `name`. The trial is a tiny build with no network, and
  // is left out for an engine that passed its last. Throws `no-engine`.
  [[nodiscard]] static Engine find(const std::string& name, const fs::path& home);

  // For questions about images, which start no container.
  [[nodiscard]] static Engine untried(const std::string& name, const fs::path& home);

  // Refuses a name that is no engine's. An empty one stands for any.
  static void check_name(const std::string& name);

  [[nodiscard]] const std::string& name() const { return m_name; }
  [[nodiscard]] bool is_docker() const { return m_name == "docker"; }
  [[nodiscard]] bool is_buildah() const { return m_name == "buildah"; }
  [[nodiscard]] const fs::path& home() const { return m_home; }
  [[nodiscard]] fs::path scratch() const { return m_home / "engine"; }

  // It is asked once. Empty for Buildah and Podman, and for a daemon that does not answer.
  [[nodiscard]] const Daemon& daemon() const;

  [[nodiscard]] std::pair<int, int> podman_release() const;  // it is asked once

  // Whether the same inputs give the same image id.
  [[nodiscard]] bool repeats_images() const { return !is_docker() || daemon().repeats_layers(); }

  // Makes the next find() try it again. False if this process has seen it pass.
  [[nodiscard]] bool forget_trial() const;

  // With an `id`, the name must still stand for that image.
  [[nodiscard]] bool has_image(const std::string& name, const std::string& id = {}) const;

  [[nodiscard]] Invocation command(Arguments arguments) const;

  // What it needs here for a build, and for a `run`.
  [[nodiscard]] const Arguments& runtime_flags() const { return m_runtime_flags; }
  [[nodiscard]] Arguments run_flags() const;

private:
  Engine(std::string name, Arguments runtime_flags, fs::path home);
  [[nodiscard]] fs::path trial_note() const { return m_home / "stages" / m_name / "works"; }
  [[nodiscard]] std::string describe() const;

  std::string m_name;
  Arguments m_runtime_flags;
  fs::path m_home;
  bool m_just_tried = false;
  mutable std::optional<Daemon> m_daemon;
  mutable std::optional<std::pair<int, int>> m_podman_release;
};

struct EngineOutcome {
  bool succeeded = false;
  std::string last_output;
  std::string image_id;  // of a fresh build: the digest of the config, or in a containerd store of the manifest
};

// Runs a command of the engine, and passes its lines on, but for those that `hide` takes. Throws if the engine was
// killed, or its disk is full.
[[nodiscard]] EngineOutcome follow(Invocation invocation, const std::function<bool(std::string_view)>& hide = {});

// The same for a command that has no reason to fail. Throws `engine-failed`.
void require_success(const Invocation& invocation);

}  // namespace cuimg
