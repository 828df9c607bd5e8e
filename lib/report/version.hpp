#pragma once

namespace cuimg {

inline constexpr auto program_version = "0.3.0";

}  // namespace cuimg
