#include "release/nightly/same_wheel.hpp"

#include "support/support.hpp"

namespace cuimg {
namespace {

Recipe cell_with(const std::string& python, const std::string& torch) {
  return {.name = "one", .base = "debian12-cuda13.0", .python = python, .torch = torch};
}

}  // namespace

TEST_CASE("a wheel serves two cells if its name allows both") {
  const auto [stack, tags, python, torch, serves] =
      GENERATE(table<std::string, std::string, std::string, std::string, bool>({
          {"cu130torch2.11", "cp311-cp311", "3.12", "2.11.0", false},
          {"cu130torch2.11", "cp311-none", "3.12", "2.11.0", false},
          {"cu130torch2.11", "cp39-abi3", "3.12", "2.11.0", true},
          {"cu130torch2.11", "py3-none", "3.12", "2.11.0", true},
          {"cu130torch2.11", "cp311-abi3", "3.10", "2.11.0", false},
          {"cu130torch2.11", "cp39-abi3", "3.12", "2.10.0", false},
          {"cu130", "cp311-cp311", "3.11", "2.10.0", true},
          {"cu130", "cp311-cp311", "3.12", "2.10.0", false},
          {"cu130", "cp39-abi3", "3.12", "2.10.0", true},
      }));
  const auto file = "one-2.dev20260101+" + stack + ".gabcdef0-" + tags + "-manylinux_2_28_x86_64.whl";
  CAPTURE(file, python, torch);
  CHECK(serve_both({file}, cell_with("3.11", "2.11.0"), cell_with(python, torch)) == serves);
}

TEST_CASE("cells are of one family if only their Python and torch differ") {
  auto other = cell_with("3.12", "2.10.0");
  CHECK(family_of(cell_with("3.11", "2.11.0")) == family_of(other));
  CHECK(family_of(cell_with("3.12", "")) != family_of(other));
  other.env["FAST"] = "1";
  CHECK(family_of(cell_with("3.11", "2.11.0")) != family_of(other));
}

}  // namespace cuimg
