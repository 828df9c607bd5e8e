#pragma once

namespace cuimg {

inline constexpr auto program_version = "0.2.0";

}  // namespace cuimg
