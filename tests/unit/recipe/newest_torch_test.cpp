#include "recipe/newest_torch.hpp"

#include "foundation/text/text.hpp"
#include "recipe/lock/format.hpp"
#include "support/support.hpp"

namespace cuimg {
namespace {

TorchBuilds offered_builds(const Recipe& /*shared*/, std::size_t /*count*/) {
  std::vector<std::string> names;
  for (const std::string wheel :
       {"2.9.1-cp312-cp312", "2.11.0-cp312-cp312", "2.11.0-2-cp311-cp311", "2.11.0+cu128-cp312-cp312",
        "2.11.0+cu128-cp314-cp314t", "2.11.0+cpu-cp313-cp313", "2.100.0+cu126-cp312-cp312", "2.100.1-cp313-cp313",
        "2.100.1+cu130-cp313-cp313", "2.101.0rc1+cu130-cp313-cp313"}) {
    names.push_back("torch-" + wheel + "-manylinux_2_28_x86_64.whl");
  }
  names.emplace_back("torch-2.102.0+cu130-cp313-cp313-win_amd64.whl");
  return torch_builds_of(names);
}

std::vector<Recipe> cells_of_matrix(const std::string& matrix, const TorchSource& torch = offered_builds) {
  return parse_recipes("name: a\nsource: {pypi: a}\narchs: 9.0\nmatrix: {" + matrix + "}", "recipe.yaml", torch);
}

// A cell that is ruled out has the id of the reason.
std::vector<std::string> stacks_of(const std::string& matrix, const TorchSource& torch = offered_builds) {
  std::vector<std::string> lines;
  for (const auto& cell : cells_of_matrix(matrix, torch)) {
    const auto reason = why_torch_lacks(cell);
    lines.push_back(text::join({cell.base, cell.torch, cell.python}, " ") + (reason ? " " + reason->id : ""));
  }
  return lines;
}

}  // namespace

TEST_CASE("the newest torch releases come with every CUDA and Python that they have wheels for") {
  CHECK(stacks_of("torch: newest 2, base: supported, python: supported") ==
        std::vector<std::string>{"debian12-cuda13.0 2.100.1+cu130 3.13", "debian12-cuda13.0 2.11.0+cu130 3.11",
                                 "debian12-cuda13.0 2.11.0+cu130 3.12", "debian12-cuda12.8 2.11.0+cu128 3.12"});
}

TEST_CASE("a named base gets the flavour that fits it, and what torch lacks is ruled out") {
  CHECK(stacks_of("torch: newest 2, base: [debian12-cuda12.4], python: [3.11, 3.12]") ==
        std::vector<std::string>{"debian12-cuda12.4 2.100.1+cu130 3.11 cuda-torch-mismatch",
                                 "debian12-cuda12.4 2.11.0+cu128 3.11 python-torch-mismatch",
                                 "debian12-cuda12.4 2.100.1+cu130 3.12 cuda-torch-mismatch",
                                 "debian12-cuda12.4 2.11.0+cu128 3.12"});
}

TEST_CASE("of two flavours that are newer than every known base, one takes the newest") {
  const auto future = [](const Recipe&, std::size_t) {
    return TorchBuilds{
        {"3.0.0+cu140", "x86_64", {"3.15"}}, {"3.0.0+cu138", "x86_64", {"3.15"}}, {"3.0.0+cu139", "x86_64", {"3.15"}}};
  };
  for (const auto& cell : cells_of_matrix("torch: newest 1, base: supported, python: supported", future)) {
    CHECK(why_torch_lacks(cell).has_value() == (cell.torch != "3.0.0+cu138"));
  }
}

TEST_CASE("exclude may name a value that the newest releases no longer have") {
  CHECK(stacks_of("torch: newest 2, base: debian12-cuda13.0, python: supported, exclude: [python: 3.9, python: 3.11]")
            .size() == 2);
}

TEST_CASE("an open value in the wrong place is refused") {
  const std::string matrix =
      GENERATE("torch: newest 0, base: supported", "torch: newest, base: supported", "torch: newest 2",
               "torch: 2.11.0, base: supported", "torch: newest 2, base: supported, exclude: [python: supported]");
  CHECK(test::error_of([&] { cells_of_matrix(matrix); }).finding().id == "invalid-recipe");
}

TEST_CASE("a lock pins the releases, and they are no part of a nightly's inputs") {
  const TempDir folder;
  const Recipe recipe{.file = folder / "recipe.yaml"};
  const auto example = test::source_dir / "tests/unit/recipe/lock/format-2.lock";
  const auto plain = parse_cell_locks(read_file(example), example).begin()->second;
  auto lock = plain;
  lock.torch_builds = newest_torch_builds(offered_builds(recipe, 2), 2);
  write_file(folder / "recipe.lock", to_yaml(lock));
  CHECK(offline_torch_builds(recipe, 2) == lock.torch_builds);
  CHECK(offline_torch_builds(recipe, 3) == known_torch_builds());
  CHECK(text_to_hash(lock) == text_to_hash(plain));
}

}  // namespace cuimg
