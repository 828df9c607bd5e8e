#pragma once

#include <string>

#include "recipe/lock/lock.hpp"

// How a set of packages lies in a build context: a folder with the files and a list of their hashes. It is mounted, so
// that it enters no layer.
namespace cuimg {

[[nodiscard]] std::string packages_folder(const std::string& set_name);
[[nodiscard]] std::string early_folder(const std::string& set_name);  // of the wheels of its early layers
[[nodiscard]] std::string list_file(const std::string& set_name);

// For `sha256sum --check`.
[[nodiscard]] std::string package_list(const Pins& pins);

// For `pip install --require-hashes`.
[[nodiscard]] std::string requirement_list(const Pins& pins);

}  // namespace cuimg
