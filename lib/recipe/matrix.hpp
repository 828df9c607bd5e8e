#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "recipe/recipe.hpp"
#include "recipe/value.hpp"

namespace cuimg {

// One value that a matrix gives to one key of the recipe.
struct Setting {
  std::string text;                    // the same for two spellings of one value
  std::size_t size = 0;                // as it was typed
  std::function<void(Recipe&)> apply;  // null for an open value, which stands for several
  int line = 0;                        // of an open value

  [[nodiscard]] bool is_open() const { return !apply; }
};

using SettingsByKey = std::map<std::string, Setting>;

// The settings of one cell, by key.
using Combination = std::map<std::string, std::shared_ptr<const Setting>>;

using SettingReader = std::function<Setting(const std::string& key, const Value& value)>;

// For each cell that a combination with open values stands for, the settings that take their place.
using Expansion = std::function<std::vector<SettingsByKey>(const Combination&)>;

// The cells of a `matrix` that may set `keys`: at least one, and no two alike. Each value is read once.
[[nodiscard]] std::vector<Combination> expand_matrix(const Value& matrix, const std::vector<std::string>& keys,
                                                     const SettingReader& read, const Expansion& expand);

// Gives each cell a name from its `cell_keys`. Other cells have a say in it only where two would be named alike.
void name_cells(std::vector<Recipe>& cells);

}  // namespace cuimg
