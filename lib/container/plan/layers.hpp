#pragma once

#include <vector>

#include "recipe/lock/lock.hpp"

// While Buildah and Podman make a layer they have it on disk four times, so large packages are spread over several.
namespace cuimg {

inline constexpr double usual_growth = 1.6;  // of torch's and NVIDIA's wheels, once they are unpacked

// The wheels of the image that are installed before the rest of their set, a layer at a time. The largest come first,
// while the disk is emptiest.
[[nodiscard]] std::vector<Pins> early_layers(const Lock& lock, const std::string& set_name);

// What the set's last layer installs.
[[nodiscard]] Pins last_layer(const Lock& lock, const std::string& set_name);

// The tar files that hold the runtime libraries of the lock's assembled base.
[[nodiscard]] std::vector<std::string> toolkit_layers(const Lock& lock);

[[nodiscard]] std::uint64_t size_of(const Pins& pins);

}  // namespace cuimg
