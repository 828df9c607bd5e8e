#pragma once

namespace cuimg {

inline constexpr auto program_version = "0.7.0";

}  // namespace cuimg
