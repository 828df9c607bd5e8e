#pragma once

#include "container/plan/plan.hpp"
#include "net/fetch/archive.hpp"

namespace cuimg {

// Every layer gets this time (1980), not the source's, so that recipes can share the large layer of torch.
inline constexpr auto layer_time = earliest_zip_time;

// The name of a further context, which must hold the launcher.
inline constexpr auto dating_context = "cuimg-launcher";

// Makes each step that `target` is built of give its own files that time. BuildKit can do so only for an image that it
// writes to an archive, which takes minutes and several times the image's size on disk.
[[nodiscard]] Stages with_dated_files(Stages stages, const std::string& target);

}  // namespace cuimg
