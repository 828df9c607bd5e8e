#pragma once

namespace cuimg {

inline constexpr auto program_version = "0.8.0";

}  // namespace cuimg
