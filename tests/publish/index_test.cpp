#include "publish/index.hpp"

#include <re2/re2.h>

#include "files/sha256.hpp"
#include "publish/pages.hpp"
#include "publish/series.hpp"
#include "support/support.hpp"
#include "text/text.hpp"

namespace cuimg {
namespace {

using test::error_of;

Listing listing(const std::string& project, const std::string& version) {
  const auto file = project + "-" + version + "-py3-none-any.whl";
  return {.file = file, .sha256 = sha256(file), .stack = "cu130", .gpu = "passed"};
}

Listing nightly(const std::string& date, const std::string& commit = "a", const std::string& python = "py3") {
  auto wheel = listing("one", "2.dev" + date + "+g" + commit);
  wheel.file = text::replace_all(wheel.file, "py3", python);
  wheel.has_lock = true;
  wheel.nightly = NightlyMark{"recipe", date, commit + python};
  return wheel;
}

std::set<std::string> names_of(const std::vector<Listing>& wheels) {
  std::set<std::string> names;
  std::ranges::transform(wheels, std::inserter(names, names.end()), &Listing::file);
  return names;
}

BuiltWheel built(const TempDir& folder, const std::string& project, const std::string& version) {
  const auto wheel = listing(project, version);
  write_file(folder / wheel.file, wheel.file);
  return {.path = folder / wheel.file, .listing = wheel, .metadata = "Name: " + project};
}

// Conditional writes in memory, with a hook before each operation: a test can put a whole other publisher, or a crash,
// at every point of a publisher's work, which no real store lets it choose.
class SteppedStorage : public Storage {
public:
  using Objects = std::map<std::string, std::string>;

  explicit SteppedStorage(
      Objects& objects, std::function<void()> before_step = [] {})
      : m_objects{objects}, m_before_step{std::move(before_step)} {}

  std::optional<StoredText> read(const std::string& key) override {
    m_before_step();
    return m_objects.contains(key) ? std::optional{StoredText{m_objects[key], sha256(m_objects[key])}} : std::nullopt;
  }
  std::optional<std::string> write(const std::string& key, const std::string& content,
                                   const std::string& expected) override {
    if (read(key).value_or(StoredText{}).version != expected) {
      return std::nullopt;
    }
    return sha256(m_objects[key] = content);
  }
  void copy_in(const std::string& key, const fs::path&, const std::string&) override { write(key, "wheel", ""); }
  void remove(const std::string& key) override {
    m_before_step();
    m_objects.erase(key);
  }
  [[nodiscard]] bool needs_folder_keys() const override { return false; }
  [[nodiscard]] std::string url_of(const std::string& key) const override { return key; }

private:
  Objects& m_objects;
  std::function<void()> m_before_step;
};

struct Killed {};

void add_wheel(SteppedStorage storage, const std::string& project, const std::string& version) {
  StaticIndex{storage, false}.add({{.listing = listing(project, version)}});
}

bool lists(SteppedStorage::Objects& objects, const std::string& project, const std::string& version) {
  const std::vector<std::string> keys{"index.html", "simple/" + project + "/index.html",
                                      "cu130/" + project + "/index.json"};
  return std::ranges::all_of(
      keys, [&](const auto& key) { return text::contains(objects[key], listing(project, version).file); });
}

std::vector<std::string> dead_links(const SteppedStorage::Objects& objects) {
  static const RE2 link{R"re((?:href=|"url":|"_lock":)"([^"#]+))re"};
  std::vector<std::string> dead;
  for (const auto& [key, content] : objects) {
    re2::StringPiece rest{content};
    for (std::string href; RE2::FindAndConsume(&rest, link, &href);) {
      href = text::replace_all(href, "%2B", "+");
      const auto target = fs::path{key}.parent_path() / (href.ends_with('/') ? href + "index.html" : href);
      if (!objects.contains(target.lexically_normal())) {
        dead.push_back(key + " -> " + href);
      }
    }
  }
  return dead;
}

}  // namespace

TEST_CASE("a publisher that is overtaken at any step, and killed at any later one, loses nobody's wheel") {
  const std::string rival = GENERATE("one", "other");
  int cases = 0;
  for (int overtaken = 1, reached = 1; reached >= overtaken; ++overtaken) {
    for (int killed = overtaken + 1, ended = 0; ended == 0; ++killed, ++cases) {
      CAPTURE(rival, overtaken, killed);
      SteppedStorage::Objects objects;
      reached = 0;
      const auto step = [&] {
        if (++reached == overtaken) {
          add_wheel(SteppedStorage{objects}, rival, "2");
        } else if (reached == killed) {
          throw Killed{};
        }
      };
      try {
        add_wheel(SteppedStorage{objects, step}, "one", "1");
        ended = 1;
      } catch (const Killed&) {
      }
      REQUIRE(dead_links(objects).empty());
      REQUIRE((reached < overtaken || lists(objects, rival, "2")));
      REQUIRE((ended == 0 || lists(objects, "one", "1")));
    }
  }
  CHECK(cases > 200);
}

TEST_CASE("dropping nightlies, overtaken at any step and killed at any later one, leaves no dead link or stray file") {
  const auto publish_night = [](SteppedStorage storage, const std::string& date) {
    StaticIndex index{storage, false};
    index.add({{.listing = nightly(date), .lock = "lock"}});
    index.drop_nightlies({"recipe"}, 1);
  };
  SteppedStorage::Objects start;
  add_wheel(SteppedStorage{start}, "one", "1");
  for (const auto* date : {"20260101", "20260102"}) {
    SteppedStorage storage{start};
    StaticIndex{storage, false}.add({{.listing = nightly(date), .lock = "lock"}});
  }
  int cases = 0;
  for (int overtaken = 1, reached = 0; reached >= overtaken - 1; ++overtaken) {
    for (int killed = overtaken + 1, ended = 0; ended == 0; ++killed, ++cases) {
      CAPTURE(overtaken, killed);
      auto objects = start;
      reached = 0;
      SteppedStorage storage{objects, [&] {
                               if (++reached == overtaken) {
                                 REQUIRE(dead_links(objects).empty());
                                 publish_night(SteppedStorage{objects}, "20260103");
                               } else if (reached == killed) {
                                 throw Killed{};
                               }
                             }};
      try {
        StaticIndex{storage, false}.drop_nightlies({"recipe"}, 1);
        ended = 1;
      } catch (const Killed&) {
      }
      REQUIRE(dead_links(objects).empty());
      REQUIRE(lists(objects, "one", "1"));
      REQUIRE(objects.contains(nightly(reached < overtaken ? "20260102" : "20260103").key()));
      REQUIRE(
          std::ranges::none_of(objects, [](const auto& object) { return text::contains(object.first, "20260101"); }));
    }
  }
  CHECK(cases > 40);
}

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
  const auto stored = to_string(catalog);
  test::check_golden("tests/publish/format-2.json", stored);
  auto read = parse_catalog(stored, "catalog");
  CHECK(read.projects == catalog.projects);
  CHECK(read.leaving == catalog.leaving);
  CHECK(error_of([&] { read.add(nightly("20260101")); }).finding().id == "already-published");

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

TEST_CASE("format 1 of the catalog is read and written as it was promised") {
  const auto stored = read_file(test::source_dir / "tests/publish/format-1.json");
  const auto catalog = parse_catalog(stored, "catalog");
  CHECK(to_string(catalog) == stored);
  CHECK(catalog.projects.at("my-ext").at(1).yanked == "wrong results");

  const auto refusal_of = [](const std::string& text) {
    return error_of([&] { (void)parse_catalog(text, "catalog"); }).finding();
  };
  CHECK(refusal_of(text::replace_all(stored, "\"format\":1", "\"format\":3")).fix == "publish with a newer cuimg");
  CHECK(refusal_of(text::replace_all(stored, "cu130-torch2.11", "../up")).id == "bad-index");
  for (std::size_t length = 0; length + 1 < stored.size(); ++length) {
    REQUIRE(refusal_of(stored.substr(0, length)).id == "bad-index");
  }
}

TEST_CASE("a wheel that changes after it was judged does not reach a folder") {
  const TempDir work;
  const auto wheel = built(work, "ext", "1");
  write_file(wheel.path, "other bytes");
  const auto storage = open_folder_storage(work / "index");
  CHECK(error_of([&] { StaticIndex{*storage, false}.add({wheel}); }).finding().id == "hash-mismatch");
  CHECK_FALSE(fs::exists(work / "index" / wheel.listing.key()));
  CHECK_FALSE(fs::exists(work / "index/index.html"));
}

}  // namespace cuimg
