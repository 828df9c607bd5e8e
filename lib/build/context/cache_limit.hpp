#pragma once

#include <cstdint>

namespace cuimg {

// The most that the compile cache may hold: $CUIMG_CACHE_LIMIT, or the default.
[[nodiscard]] std::uint64_t compile_cache_limit();

// The same for the store of downloads, with $CUIMG_STORE_LIMIT.
[[nodiscard]] std::uint64_t store_limit();

// Of the shared stages' images in one engine.
[[nodiscard]] std::uint64_t image_limit();

}  // namespace cuimg
