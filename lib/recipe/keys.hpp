#pragma once

#include <functional>
#include <string>
#include <vector>

#include "recipe/recipe.hpp"
#include "recipe/value.hpp"

namespace cuimg {

// A key at the top of a recipe.
struct RecipeKey {
  std::string name;

  // A mapping is laid over what the recipe has, entry by entry. Any other value replaces it.
  std::function<void(const Value&, Recipe&)> read;

  // Copies the fields that `read` fills. Null for a key that a matrix cannot set.
  void (*take)(Recipe& to, const Recipe& from) = nullptr;

  std::string example = {};  // set for a required key
};

// All but `matrix`, for a recipe in this folder.
[[nodiscard]] std::vector<RecipeKey> recipe_keys(const std::filesystem::path& folder);

[[noreturn]] void refuse_missing(const Value& map, const std::string& key, const std::string& example);

}  // namespace cuimg
