#include "release/nightly/same_wheel.hpp"

#include <algorithm>

#include "foundation/files/sha256.hpp"
#include "recipe/base/fitting.hpp"
#include "release/publish/wheel_reach.hpp"

namespace cuimg {

// A project may link to torch wherever it finds one, so having none is another family.
std::string family_of(const Recipe& cell) {
  auto common = cell;
  common.python.clear();
  common.torch = cell.torch.empty() || cell.torch == "base" ? cell.torch : "a release";
  return sha256(checksum(common) + wheel_opt_outs(cell));
}

bool serve_both(const std::vector<std::string>& wheel_names, const Recipe& one, const Recipe& other) {
  const auto base = base_facts(one.base);
  const auto first = parse_version(python_of(one, base));
  const auto second = parse_version(python_of(other, base));
  return !wheel_names.empty() && std::ranges::all_of(wheel_names, [&](const std::string& file) {
    const WheelReach wheel{file};
    const bool fits_pythons = first == second || (first && second && wheel.runs_on(*first) && wheel.runs_on(*second));
    return fits_pythons && (one.torch == other.torch || wheel.takes_any_torch);
  });
}

}  // namespace cuimg
