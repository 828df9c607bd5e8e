#pragma once

#include <string>
#include <vector>

namespace cuimg {

// The wheels that an index has of one torch release and flavour, for one processor.
struct TorchBuild {
  std::string version;               // "2.11.0+cu130"; with no flavour if that is PyPI's, and the tables lack it
  std::string machine;               // "x86_64"
  std::vector<std::string> pythons;  // "3.12", in rising order

  bool operator==(const TorchBuild&) const = default;
};

using TorchBuilds = std::vector<TorchBuild>;

// The CUDA builds of final releases among the names of wheels. Only PyPI's names may lack a flavour.
[[nodiscard]] TorchBuilds torch_builds_of(const std::vector<std::string>& wheel_names);

// What the tables say, for when no index can be asked.
[[nodiscard]] TorchBuilds known_torch_builds();

// For each processor, the last patches of the `count` newest minor releases. The newest release and CUDA come first.
[[nodiscard]] TorchBuilds newest_torch_builds(TorchBuilds builds, std::size_t count);

[[nodiscard]] std::size_t count_releases(const TorchBuilds& builds);

// As a lock and a nightly's record keep one: "2.11.0+cu130 x86_64 3.10 3.11".
inline constexpr auto torch_build_pattern = R"(\d{1,2}\.\d{1,3}\.\d{1,3}(\+cu\d{2,4})? \w{1,20}( 3\.\d{1,2}){1,20})";
[[nodiscard]] std::string to_string(const TorchBuild& build);
[[nodiscard]] TorchBuild parse_torch_build(const std::string& line);  // one that has that pattern

}  // namespace cuimg
