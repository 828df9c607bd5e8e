#include "release/publish/install.hpp"

#include "listings.hpp"
#include "release/publish/series.hpp"
#include "support/support.hpp"

namespace cuimg {
namespace {

Listing of_day(const std::string& day, const std::string& tags) {
  auto wheel = test::nightly("202601" + day);
  wheel.file = text::replace_all(wheel.file, "py3-none-any", tags);
  return wheel;
}

std::string pins_of(const std::vector<Listing>& wheels) {
  const auto pins = latest_pins("one", last_nightlies(wheels));
  return pins.substr(pins.find('\n') + 1);
}

}  // namespace

TEST_CASE("a Python whose last build failed is pinned to its last good nightly") {
  CHECK(pins_of({of_day("01", "cp311-cp311-linux_x86_64"), of_day("01", "cp312-cp312-linux_x86_64"),
                 of_day("02", "cp312-cp312-linux_x86_64")}) ==
        R"(one==2.dev20260101+ga ; (platform_machine == "x86_64" and python_version == "3.11")
one==2.dev20260102+ga ; (platform_machine != "x86_64" or python_version != "3.11")
)");
}

TEST_CASE("a project that takes up abi3, or gives it up, has one pin") {
  const std::string exact = "cp312-cp312-linux_x86_64";
  const std::string stable = "cp310-abi3-linux_x86_64";
  CHECK(pins_of({of_day("01", exact), of_day("02", stable)}) == "one==2.dev20260102+ga\n");
  CHECK(pins_of({of_day("01", stable), of_day("02", exact)}) == "one==2.dev20260102+ga\n");
}

TEST_CASE("a yanked nightly is never pinned") {
  std::vector wheels{test::nightly("20260101"), test::nightly("20260102")};
  wheels[1].yanked = "";
  CHECK(pins_of(wheels) == "one==2.dev20260101+ga\n");
  wheels[0].yanked = "";
  CHECK(pins_of(wheels) == "one==0+every.nightly.is.yanked\n");
}

}  // namespace cuimg
