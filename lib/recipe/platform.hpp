#pragma once

#include <array>
#include <string>
#include <string_view>

namespace cuimg {

// A kind of machine, as each ecosystem spells it.
struct Platform {
  std::string_view name;     // in a recipe and in a registry
  std::string_view debian;   // also an engine's --arch
  std::string_view machine;  // `uname -m`, and the end of a wheel's tag
  std::string_view conda;

  bool operator==(const Platform&) const = default;
};

inline constexpr Platform linux_amd64{"linux/amd64", "amd64", "x86_64", "linux-64"};
inline constexpr Platform linux_arm64{"linux/arm64", "arm64", "aarch64", "linux-aarch64"};
inline constexpr std::array platforms{linux_amd64, linux_arm64};

#ifdef __aarch64__
inline constexpr Platform host_platform = linux_arm64;
#else
inline constexpr Platform host_platform = linux_amd64;
#endif

// Throws `other-platform`, as something that cannot be tried here, unless the platform is the host's.
void require_host(const Platform& platform, const std::string& doing);

// Whether PyPI's wheel of this torch is a CUDA build.
[[nodiscard]] bool plain_torch_has_cuda(const Platform& platform, const std::string& version);

}  // namespace cuimg
