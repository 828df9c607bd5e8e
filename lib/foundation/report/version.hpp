#pragma once

namespace cuimg {

inline constexpr auto program_version = "0.9.0";

}  // namespace cuimg
