#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "recipe/lock/lock.hpp"

// The names of what is made once and kept. Each is a digest of all that makes it: the pins, and cuimg's own code.
namespace cuimg {

// Of the embedded files whose paths start with one of these.
[[nodiscard]] std::string digest_of_data(std::initializer_list<std::string_view> prefixes);

[[nodiscard]] std::string conda_layer_key(const Lock& lock, const std::string& set_name);

// The name under which an engine holds the "devel" or "runtime" image of the lock's assembled base.
[[nodiscard]] std::string assembled_image(const Lock& lock, const std::string& flavour);

// The images that a build starts from.
[[nodiscard]] std::string base_image(const Lock& lock);
[[nodiscard]] std::string runtime_image(const Lock& lock);

}  // namespace cuimg
