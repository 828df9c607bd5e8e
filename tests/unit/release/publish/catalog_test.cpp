#include "release/publish/catalog.hpp"

#include <algorithm>

#include "foundation/text/text.hpp"
#include "listings.hpp"
#include "release/publish/series.hpp"
#include "support/support.hpp"

namespace cuimg {
namespace {

using test::error_of;
using test::listing;
using test::nightly;

std::set<std::string> names_of(const std::vector<Listing>& wheels) {
  std::set<std::string> names;
  std::ranges::transform(wheels, std::inserter(names, names.end()), &Listing::file);
  return names;
}

}  // namespace

TEST_CASE("each series keeps its last nightlies, and a yanked one does not count") {
  Catalog catalog;
  auto other_stack = nightly("20250101", "c");
  other_stack.stack = "cu128";
  for (const auto& wheel :
       {listing("one", "1"), listing("one", "1.dev20240101"), other_stack, nightly("20260101", "a", "cp311"),
        nightly("20260102"), nightly("20260101"), nightly("20260103", "b"), nightly("20260104", "d")}) {
    catalog.add(wheel);
  }
  catalog.set_yanked(nightly("20260104", "d").file, "");
  CHECK(current_nightly_inputs(catalog) == std::set<std::string>{"cpy3", "acp311", "dpy3"});
  CHECK(names_of(surplus_nightlies(catalog, {"recipe"}, 2)) == names_of({nightly("20260101")}));
  CHECK(names_of(surplus_nightlies(catalog, {"recipe"}, 1)) == names_of({nightly("20260101"), nightly("20260102")}));
  CHECK(surplus_nightlies(catalog, {"recipe"}, 0).empty());
  CHECK(surplus_nightlies(catalog, {"another recipe"}, 1).empty());
}

TEST_CASE("a series that has left the matrix dwindles to its last nightly") {
  Catalog catalog;
  for (const auto& wheel :
       {nightly("20260101", "a", "cp310"), nightly("20260102", "b", "cp310"), nightly("20260102", "b")}) {
    catalog.add(wheel);
  }
  CHECK(surplus_nightlies(catalog, {"recipe"}, 2).empty());
  catalog.add(nightly("20260103", "c"));
  CHECK(names_of(surplus_nightlies(catalog, {"recipe"}, 2)) == names_of({nightly("20260101", "a", "cp310")}));
}

TEST_CASE("latest is the last image that passed and is not yanked, and it never expires") {
  Catalog catalog;
  for (const std::string date : {"20260101", "20260102", "20260103", "20260104"}) {
    auto wheel = test::with_image(nightly(date));
    wheel.gpu = date == "20260104" ? "pending" : "passed";
    catalog.add(wheel);
  }
  catalog.set_yanked(nightly("20260103").file, "");
  const auto series = image_series(catalog, "registry.example.org/one").at("cu130-py3.12");
  CHECK(last_verified(series)->file == nightly("20260102").file);
  CHECK(names_of(surplus_nightlies(catalog, {"recipe"}, 1)) == names_of({nightly("20260101"), nightly("20260103")}));
  CHECK(image_series(catalog, "registry.example.org/other").empty());
}

TEST_CASE("a listed nightly keeps its first image") {
  Catalog catalog;
  const auto first = test::with_image(nightly("20260101"));
  auto second = first;
  second.nightly->image->digest = "sha256:" + sha256("another");
  CHECK(catalog.add(nightly("20260101")) == Effect::added);
  CHECK(catalog.add(first) == Effect::updated);
  CHECK(catalog.add(second) == Effect::unchanged);
  CHECK(catalog.add(nightly("20260101")) == Effect::unchanged);
  second.nightly->image->variant = "../up";
  CHECK(error_of([&] { catalog.add(second); }).finding().id == "bad-wheel");
}

TEST_CASE("a wheel that a cell of the same family has published under that name stands for this one") {
  auto first = nightly("20260101");
  first.nightly->family = "kin";
  first.nightly->cell = "py3.11";
  auto second = first;
  second.sha256 = sha256("other bytes");
  Catalog catalog;
  catalog.add(first);
  CHECK(error_of([&] { catalog.add(second); }).finding().id == "already-published");
  second.nightly->cell = "py3.12";
  CHECK(catalog.add(second) == Effect::unchanged);
  CHECK(catalog.projects["one"] == std::vector{first});
  second.nightly->family = "stranger";
  CHECK(error_of([&] { catalog.add(second); }).finding().id == "already-published");
}

TEST_CASE("format 3 holds images, torch and runs") {
  Catalog catalog;
  auto wheel = test::with_image(nightly("20260101"));
  wheel.nightly->cell = "py3.12";
  wheel.nightly->family = "kin";
  wheel.torch = "torch==2.11.0+cu128";
  wheel.torch_index = "https://example.org/whl/cu128";
  catalog.add(wheel);
  const Finding cause{
      .id = "compile-error", .message = "why", .fix = "how", .file = "a.cu", .line = 7, .evidence = {"line"}};
  catalog.has_new_run =
      add_run(catalog.nights, {"recipe", "20260101", 3, {{"py3.12", "published"}, {"b", "failed", cause}}});
  test::check_golden("tests/unit/release/publish/format-3.json", to_string(catalog));
  const auto read = parse_catalog(to_string(catalog), "catalog");
  CHECK(read.projects == catalog.projects);
  CHECK(read.nights == catalog.nights);
  CHECK(read.has_new_run);
}

TEST_CASE("of one day's nightlies, installers get the last that is not yanked") {
  std::vector wheels{nightly("20260101", "e"), nightly("20260102", "f"), nightly("20260102", "a"),
                     nightly("20260102", "b"), nightly("20260102", "f", "cp311")};
  wheels[3].yanked = "bad";
  yank_superseded(wheels);
  CHECK(wheels[1].yanked == "superseded by 2.dev20260102+ga");
  CHECK(std::ranges::count_if(wheels, [](const Listing& wheel) { return wheel.yanked.has_value(); }) == 2);
}

TEST_CASE("format 2 holds nightlies and removals, and a dropped name is not used again") {
  Catalog catalog;
  catalog.add(nightly("20260101"));
  catalog.add(nightly("20260102"));
  catalog.drop({nightly("20260101").file});
  const auto stored = read_file(test::source_dir / "tests/unit/release/publish/format-2.json");
  auto read = parse_catalog(stored, "catalog");
  CHECK(to_string(read) == to_string(catalog));
  CHECK(read.projects == catalog.projects);
  CHECK(read.leaving == catalog.leaving);
  CHECK(error_of([&] { read.add(nightly("20260101")); }).finding().id == "already-published");

  const auto finished = text::replace_all(stored, R"("unfinished":["one"])", R"("unfinished":[])");
  CHECK(parse_catalog(finished, "catalog").unfinished == std::set<std::string>{"one"});  // it gets its latest.txt

  const auto outside = text::replace_all(stored, nightly("20260101").sha256, "../..");
  CHECK(error_of([&] { (void)parse_catalog(outside, "catalog"); }).finding().id == "bad-index");
}

TEST_CASE("a wheel's name is taken in every spelling") {
  Catalog catalog;
  CHECK(catalog.add(listing("my_ext", "1.0rc1")) == Effect::added);
  CHECK(catalog.add(listing("my_ext", "1.0rc1")) == Effect::unchanged);
  CHECK(error_of([&] { catalog.add(listing("My.Ext", "1.0RC1")); }).finding().id == "already-published");
}

TEST_CASE("a listed wheel gains a passed run and a stack, and never loses them") {
  const auto proven = listing("ext", "1");
  auto bare = proven;
  bare.gpu = "pending";
  bare.stack = "";
  Catalog catalog;
  catalog.add(bare);
  CHECK(catalog.add(proven) == Effect::updated);
  CHECK(catalog.add(bare) == Effect::unchanged);
  CHECK(catalog.projects["ext"].at(0).is_verified());
  CHECK(catalog.projects["ext"].at(0).stack == "cu130");
}

TEST_CASE("a version selects its local versions, and no longer one") {
  Catalog catalog;
  for (const auto* version : {"1.0", "1.0+cu130", "1.0.1"}) {
    catalog.add(listing("my_ext", version));
  }
  CHECK(catalog.set_yanked("My-Ext==1.0", "").size() == 2);
  CHECK(catalog.set_yanked("my-ext==1.0+cu130", "").size() == 1);
  CHECK(catalog.set_yanked("my_ext-1.0.1-py3-none-any.whl", "").size() == 1);
  CHECK(error_of([&] { catalog.set_yanked("my-ext==1", ""); }).finding().id == "not-published");
}

TEST_CASE("a catalog of format 1 opens whole, and is written as format 3") {
  const auto stored = read_file(test::source_dir / "tests/unit/release/publish/format-1.json");
  const auto catalog = parse_catalog(stored, "catalog");
  const auto extended =
      text::replace_all(stored, "\n]}", "\n],\"leaving\":[],\n\"dropped\":[],\n\"new_run\":false,\"nights\":[]}");
  CHECK(to_string(catalog) == text::replace_all(extended, "\"format\":1", "\"format\":3"));
  CHECK(catalog.projects.at("my-ext").at(1).yanked == "wrong results");

  const auto refusal_of = [](const std::string& text) {
    return error_of([&] { (void)parse_catalog(text, "catalog"); }).finding();
  };
  CHECK(refusal_of(text::replace_all(stored, "\"format\":1", "\"format\":4")).fix == "publish with a newer cuimg");
  CHECK(refusal_of(text::replace_all(stored, "cu130-torch2.11", "../up")).id == "bad-index");
  for (std::size_t length = 0; length + 1 < stored.size(); ++length) {
    REQUIRE(refusal_of(stored.substr(0, length)).id == "bad-index");
  }
}

}  // namespace cuimg
