#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "launcher/shorten/order.hpp"

namespace cuimg::shorten {

// What stands in each emptied body. If device code holds it, the body was not for the host alone.
inline constexpr std::string_view emptied_mark = "cuimg_emptied";

[[nodiscard]] bool is_torch_header(std::string_view file);

struct DeviceText {
  std::string text;
  Order order;
  bool has_kernel_template = false;
};

// The preprocessed text for a device pass, without what torch's headers hold for the host alone: the bodies of plain
// functions, and the declarations that nothing else names. Templates that are named keep their bodies, as they may lead
// to a kernel. Every token that stays keeps its line and column. Absent for a text with no such header, or if a
// template makes device variables: the host pass could not tell that an instance is missing.
[[nodiscard]] std::optional<DeviceText> without_host_code(std::string_view text);

}  // namespace cuimg::shorten
