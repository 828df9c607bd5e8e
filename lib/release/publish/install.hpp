#pragma once

#include <string>
#include <vector>

#include "release/publish/catalog.hpp"

// How a reader installs a wheel with its dependencies. None of these lets another index supply the project itself.
namespace cuimg {

// In a command or a stanza, this stands for the address of the index, which the index does not know.
inline constexpr auto own_address = "INDEX_URL/";

[[nodiscard]] std::string latest_pins_key(const std::string& index, const std::string& project);

// A requirements file that pins a project's last nightly for each Python and processor, and its torch. `last` is
// what last_nightlies() gives.
[[nodiscard]] std::string latest_pins(const std::string& project, const std::vector<Listing>& last);

// For this very file.
[[nodiscard]] std::string pip_line_for_file(const Listing& wheel);

// For the last nightly of its project and stack, whichever that is by then.
[[nodiscard]] std::string pip_line_for_latest(const Listing& nightly);
[[nodiscard]] std::string uv_stanza_for_latest(const Listing& nightly);

}  // namespace cuimg
