#include "release/publish/wheel_reach.hpp"

#include <re2/re2.h>

#include "wheel/metadata.hpp"

namespace cuimg {

WheelReach::WheelReach(const std::string& file) {
  const auto name = parse_wheel_name(file);
  if (!name || name->pythons.empty() || name->abis.empty() || name->platforms.empty()) {
    return;
  }
  const auto& tag = name->pythons.front();
  if (std::string minor; RE2::FullMatch(tag, R"((?:cp|py)3(\d+))", &minor)) {
    python = parse_version("3." + minor);
  }
  takes_later_pythons = name->abis.front() == "abi3" || (name->abis.front() == "none" && tag.starts_with("py"));
  RE2::PartialMatch(name->platforms.front(), "(x86_64|aarch64)$", &machine);
  std::string torch;
  static const RE2 nightly{R"(\.dev\d{8}\+cu\d+(torch[\d.]+)?\.(g[0-9a-f]+)$)"};
  takes_any_torch = RE2::PartialMatch(name->version, nightly, &torch, &commit) && torch.empty();
}

}  // namespace cuimg
