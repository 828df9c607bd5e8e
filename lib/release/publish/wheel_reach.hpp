#pragma once

#include <optional>
#include <string>

#include "recipe/cuda/version.hpp"

namespace cuimg {

// What a wheel's file name says of where it runs.
struct WheelReach {
  explicit WheelReach(const std::string& file);

  std::optional<Version> python;     // none for any Python 3
  bool takes_later_pythons = false;  // it is abi3, or uses no ABI
  std::string machine;               // "x86_64"; empty for any
  bool takes_any_torch = false;      // of a nightly, whose version would name one
  std::string commit;                // of a nightly: "g1a2b3c4"

  [[nodiscard]] bool runs_on(Version other) const {
    return takes_later_pythons ? other >= python.value_or(other) : other == python;
  }
};

}  // namespace cuimg
