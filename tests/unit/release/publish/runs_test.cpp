#include "release/publish/runs.hpp"

#include "release/publish/run_grid.hpp"
#include "support/support.hpp"

namespace cuimg {

TEST_CASE("the runs of one date make one night, in which a published cell stays so") {
  Nights nights;
  CHECK(add_run(nights, {"r", "20260101", 0, {{"a", "published"}, {"b", "waiting", {.id = "no-gpu"}}}}));
  CHECK_FALSE(add_run(nights, {"r", "20260101", 0, {{"a", "unchanged"}}}));
  CHECK(add_run(nights, {"r", "20260101", 0, {{"b", "published"}}}));
  CHECK(nights == Nights{{"r", "20260101", 0, {{"a", "published"}, {"b", "published"}}}});
}

TEST_CASE("each recipe keeps its last nights, in whatever order they came") {
  Nights nights;
  add_run(nights, {"other", "20250101"});
  for (int day = 31; day > 10; --day) {
    add_run(nights, {"r", std::to_string(20260100 + day)});
  }
  REQUIRE(nights.size() == 1 + most_nights);
  CHECK(nights[0].recipe == "other");
  CHECK(nights[1].date == "20260118");
  CHECK(nights.back().date == "20260131");
}

TEST_CASE("a cause is shown once, as text, short, and with no credential or folder of the host") {
  const Finding cause{.id = "compile-error",
                      .message = "<b> https://me:secret@example.org/a?token=secret \xff",
                      .file = "/home/someone/a.cu",
                      .line = 7,
                      .evidence = std::vector(500, std::string(5000, 'x'))};
  const Night run{"r", "20260101", 0, {{"<i>", "failed", cause}, {"b", "failed", cause}}};
  Nights nights;
  add_run(nights, run);
  CHECK_FALSE(add_run(nights, run));
  const auto page = causes_page(nights);
  CHECK(page.size() < 10'000);
  CHECK_THAT(page, Catch::Contains("<code>a.cu:7</code>: &lt;b&gt; https://example.org/a"));
  for (const auto* hidden : {"secret", "someone", "<b>", "<i>"}) {
    CHECK_THAT(page + run_grids(nights), !Catch::Contains(hidden));
  }
}

}  // namespace cuimg
