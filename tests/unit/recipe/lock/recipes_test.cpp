
#include "recipe/base/definition.hpp"
#include "recipe/lock/format.hpp"
#include "recipe/recipe.hpp"
#include "support/catch.hpp"

namespace cuimg {

// A registry's image cannot be pinned without that registry, and the example is locked by its first build.
TEST_CASE("each recipe for a real project on an assembled base has its lock") {
  int locked = 0;
  for (const auto& file : fs::recursive_directory_iterator{fs::path{CUIMG_SOURCE_DIR} / "recipes"}) {
    if (file.path().extension() != ".yaml") {
      continue;
    }
    CAPTURE(file.path());
    const auto recipe = load_recipes(file).front();
    CHECK(!recipe.smoke_script.empty());
    if (find_base_definition(recipe.base) != nullptr && recipe.source.kind != SourceSpec::Kind::path) {
      CHECK(parse_cell_locks(read_file(lock_path(file)), lock_path(file)).at(recipe.cell).recipe == checksum(recipe));
      ++locked;
    }
  }
  CHECK(locked > 0);
}

}  // namespace cuimg
