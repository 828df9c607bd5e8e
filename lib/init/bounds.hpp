#pragma once

#include <string>

namespace cuimg {

// Whether a final release is within `bounds`, such as ">=3.9,<3.13". A bound that is not of plain numbers holds.
[[nodiscard]] bool is_within(const std::string& version, const std::string& bounds);

}  // namespace cuimg
