#pragma once

#include <optional>

#include "foundation/report/finding.hpp"
#include "recipe/matrix.hpp"

// The values of a matrix that stand for several: `torch: newest 3`, and with it `base` and `python` of `supported`.
namespace cuimg {

// Nothing for any other value.
[[nodiscard]] std::optional<Setting> read_open_setting(const std::string& key, const Value& value);

// Replaces those values of `combination` by what `source` has. `shared` is the recipe outside the matrix.
[[nodiscard]] std::vector<SettingsByKey> expand_newest_torch(const Combination& combination, const Recipe& shared,
                                                             const Value& matrix, const TorchSource& source);

// Why the cell's `torch_builds` rule it out. Unlike the tables, they know a release that is newer than cuimg.
[[nodiscard]] std::optional<Finding> why_torch_lacks(const Recipe& cell);

}  // namespace cuimg
