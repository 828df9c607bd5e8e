#include "container/plan/steps.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "container/plan/keys.hpp"
#include "container/plan/layers.hpp"
#include "container/plan/lists.hpp"
#include "container/plan/unpinned.hpp"
#include "foundation/text/text.hpp"
#include "inputs/packages/torch_index.hpp"
#include "inputs/packages/wheels.hpp"

namespace cuimg {
namespace {

constexpr std::size_t longest_command = 110;

// Buildah does not look at mounts when it reuses a layer, so the command names what is mounted. A COPY of the list
// would do that too, but leaves a hash in the image's history that differs from host to host.
std::string name_pins(const Lock& lock, const std::string& set_name) { return "PINS=" + fingerprint(lock, {set_name}); }

Mount optional_secret(const std::string& id, const std::string& target) {
  return {.kind = Mount::Kind::secret, .id = id, .target = target};
}

step::Run install_part(const Pins& wheels, const std::string& folder) {
  std::vector<Mount> files;
  for (const auto& wheel : wheels) {
    files.push_back(bind_mount(folder + "/" + wheel.file_name(), "/run/wheels/" + wheel.file_name()));
  }
  return run_uv(files, "-", with_arguments("printf '%s\\n'", text::split(requirement_list(wheels), "\n")) + "\n| ");
}

}  // namespace

Step add_tree(const std::string& tar) { return step::Copy{.source = tar, .target = "/", .unpack = true}; }

Mount bind_mount(const std::string& source, const std::string& target, const std::string& from) {
  return {.from = from, .source = source, .target = target};
}

Mount builder_mount() { return bind_mount("cuimg/builder", "/run/builder"); }

step::Run run_on_base(const Lock& lock, std::vector<Mount> mounts, const std::string& variables,
                      const std::string& arguments) {
  if (lock.brings_python()) {
    mounts.push_back(bind_mount(python_prefix, python_prefix, "python"));
  }
  const auto python = lock.brings_python() ? fmt::format("{}/bin/python3", python_prefix) : "python3";
  return {mounts, {fmt::format("{}{} -B {}", variables, python, arguments)}};
}

std::string name_scripts(std::initializer_list<std::string_view> prefixes) {
  return "SCRIPTS=" + digest_of_data(prefixes);
}

std::string with_arguments(const std::string& command, const std::vector<std::string>& arguments) {
  std::vector<std::string> words{command};
  std::ranges::transform(arguments, std::back_inserter(words), text::shell_quote);
  const auto line = text::join(words, " ");
  return line.size() <= longest_command ? line : text::join(words, "\n    ");
}

step::Run online(const std::vector<std::string>& commands, std::vector<Mount> mounts) {
  mounts += {builder_mount(), optional_secret("ca", ""), optional_secret("apt", "/etc/apt/sources.list.d/secret.list"),
             optional_secret("pip", "/etc/pip.conf")};
  step::Run run{mounts};
  for (const auto& command : commands) {
    run.commands.push_back("sh /run/builder/fetch/online.sh " + command);
  }
  return run;
}

TorchIndex torch_index_for(const Recipe& recipe, const Lock& lock) {
  const auto flavour =
      is_pinned(lock) ? locked_torch_flavour(lock) : flavour_on_torch_index(lock.set(pin_set::torch).wanted);
  if (!flavour || recipe.torch == "base") {
    return {};
  }
  return {{step::Arg{"TORCH_INDEX", torch_index}}, fmt::format(R"( --extra-index-url "$TORCH_INDEX/{}")", *flavour)};
}

Step end_mounted_stage(const std::string& label, const std::string& value) { return step::Label{{{label, value}}}; }

Steps install_system_packages(const Lock& lock, const std::string& set_name) {
  const auto& [wanted, date, pins] = lock.set(set_name);
  if (!is_pinned(lock) && !wanted.empty()) {
    return {online({with_arguments("sh /run/builder/fetch/system.sh install", wanted)})};
  }
  if (pins.empty()) {
    return {};
  }
  // The logs and caches that are removed hold times.
  const std::vector<std::string> apt{
      "DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends --allow-downgrades\n"
      "    --allow-change-held-packages ./*.deb",
      "rm -rf /var/log/apt/* /var/log/dpkg.log /var/log/alternatives.log /var/cache/apt/*.bin /var/cache/ldconfig/*"};
  const std::vector<std::string> dnf{
      "dnf install -y --disablerepo='*' --nogpgcheck ./*.rpm",
      "rm -rf /var/log/dnf* /var/log/hawkey.log /var/lib/dnf/history* /var/cache/dnf /var/cache/ldconfig/*"};
  step::Run run{{bind_mount(packages_folder(set_name), "/run/packages")},
                {"cd /run/packages", name_pins(lock, set_name) + " sha256sum --check --quiet pins.txt"}};
  run.commands += pins.front().kind() == Pin::Kind::rpm ? dnf : apt;
  return {run};
}

step::Run link_gcc(const std::string& major, const std::vector<std::string>& folders) {
  step::Run run;
  for (const auto& [name, driver] : {std::pair{"gcc", "gcc"}, {"cc", "gcc"}, {"g++", "g++"}, {"c++", "g++"}}) {
    for (const auto& folder : folders) {
      run.commands.push_back(fmt::format("ln -sf /usr/bin/{}-{} {}/{}", driver, major, folder, name));
    }
  }
  return run;
}

Steps install_wheels(const Recipe& recipe, const Lock& lock, const std::string& set_name) {
  const auto& [wanted, date, pins] = lock.set(set_name);
  if (!is_pinned(lock) && !wanted.empty()) {
    auto [steps, flags] = torch_index_for(recipe, lock);
    return steps += {online({with_arguments("python3 -B /run/builder fetch.install" + flags, wanted)})};
  }
  if (pins.empty()) {
    return {};
  }
  Steps steps;
  for (const auto& layer : early_layers(lock, set_name)) {
    steps += {install_part(layer, early_folder(set_name)), step::Pause{}};
  }
  std::string list = "/run/wheels/pins.txt";
  for (const auto& pin : pins) {
    if (pin.kind() == Pin::Kind::sdist) {  // uv builds it last, with the wheels installed
      list += " --no-build-isolation-package=" + text::shell_quote(pin.name);
    }
  }
  return steps +=
         {run_uv({bind_mount(packages_folder(set_name), "/run/wheels")}, list, name_pins(lock, set_name) + " ")};
}

// uv's installer metadata holds the time at which the wheel was copied.
step::Run run_uv(std::vector<Mount> wheels, const std::string& list, const std::string& variables) {
  wheels.insert(wheels.begin(), bind_mount("uv", "/run/uv"));
  constexpr auto install =
      R"sh(PYTHONDONTWRITEBYTECODE=1 /run/uv/uv pip install --quiet --python "$(command -v python3)"
    --break-system-packages --no-config --no-cache --no-index --no-deps --no-installer-metadata --require-hashes
    --find-links /run/wheels -r )sh";
  return {wheels, {variables + install + list, "rm -f /tmp/uv-*.lock"}};
}

void extend(step::Run& run, const step::Run& more) {
  for (const auto& mount : more.mounts) {
    if (std::ranges::count(run.mounts, mount) == 0) {
      run.mounts.push_back(mount);
    }
  }
  run.commands += more.commands;
}

}  // namespace cuimg
