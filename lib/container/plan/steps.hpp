#pragma once

#include <array>

#include "container/plan/plan.hpp"
#include "recipe/lock/lock.hpp"
#include "recipe/recipe.hpp"

// What several stages share.
namespace cuimg {

// The sets of conda packages that come as one tree each: SET.tar in the context, /opt/SET in a stage.
inline constexpr std::array conda_trees{pin_set::python, pin_set::sysroot};
[[nodiscard]] inline std::string conda_prefix(const std::string& set_name) { return "/opt/" + set_name; }
inline constexpr auto python_prefix = "/opt/python";

// Unpacks a tar file of the context into the root.
[[nodiscard]] Step add_tree(const std::string& tar);

// A folder of the context, or of the stage `from`.
[[nodiscard]] Mount bind_mount(const std::string& source, const std::string& target, const std::string& from = {});

// The builder's scripts, at /run/builder.
[[nodiscard]] Mount builder_mount();

// A step that runs the build's Python in a stage that starts from the base. `variables` end in a blank or a newline.
[[nodiscard]] step::Run run_on_base(const Lock& lock, std::vector<Mount> mounts, const std::string& variables,
                                    const std::string& arguments);

// "SCRIPTS=DIGEST", to put before a command: Buildah does not look at mounts when it reuses a layer.
[[nodiscard]] std::string name_scripts(std::initializer_list<std::string_view> prefixes);

// Each word is quoted.
[[nodiscard]] std::string with_arguments(const std::string& command, const std::vector<std::string>& arguments);

// A step that may use the network, with the builder mounted, and the user's mirrors and certificates as secrets.
[[nodiscard]] step::Run online(const std::vector<std::string>& commands, std::vector<Mount> mounts = {});

// What makes pip look at PyTorch's index too, if the recipe's torch is only there.
struct TorchIndex {
  Steps argument;
  std::string flags;
};
[[nodiscard]] TorchIndex torch_index_for(const Recipe& recipe, const Lock& lock);

// A stage that others mount must not end in a step that writes files: from Buildah's cache, it lacks its last.
[[nodiscard]] Step end_mounted_stage(const std::string& label, const std::string& value);

// These give no step for an empty set. With no pins, they install from the network.
[[nodiscard]] Steps install_system_packages(const Lock& lock, const std::string& set_name);
[[nodiscard]] Steps install_wheels(const Recipe& recipe, const Lock& lock, const std::string& set_name);

// Installs what the file `list` names, from what `wheels` mounts in /run/wheels.
[[nodiscard]] step::Run run_uv(std::vector<Mount> wheels, const std::string& list, const std::string& variables = {});

// Adds to a step, so that both are one layer.
void extend(step::Run& run, const step::Run& more);

// Gives gcc-MAJOR and g++-MAJOR their plain names in these folders.
[[nodiscard]] step::Run link_gcc(const std::string& major, const std::vector<std::string>& folders);

}  // namespace cuimg
