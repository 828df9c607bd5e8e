#pragma once

#include <string>

#include "foundation/report/report.hpp"
#include "recipe/torch_builds.hpp"

namespace cuimg {

// PyTorch's own, which lists all flavours, and has an index below it for each, and one below nightly/.
// Its layout is that of s3_management/manage_v2.py in pytorch/test-infra.
inline constexpr auto torch_index = "https://download.pytorch.org/whl";

// That, or the user's mirror of it, whose URL may hold credentials.
[[nodiscard]] std::string torch_index_url();

// What pip's indexes and that one have today. If only PyTorch's cannot be reached, the report gets a warning.
[[nodiscard]] TorchBuilds ask_torch_builds(Report& report);

}  // namespace cuimg
