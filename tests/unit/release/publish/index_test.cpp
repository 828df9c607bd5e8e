#include "release/publish/index.hpp"

#include <re2/re2.h>

#include "foundation/files/sha256.hpp"
#include "foundation/text/text.hpp"
#include "listings.hpp"
#include "support/support.hpp"

namespace cuimg {
namespace {

using test::error_of;
using test::listing;
using test::nightly;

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

TEST_CASE("a nightly does not expire if its successor is yanked meanwhile") {
  SteppedStorage::Objects objects;
  SteppedStorage storage{objects};
  StaticIndex{storage, false}.add({{.listing = nightly("20260101")}, {.listing = nightly("20260102")}});
  StaticIndex overtaken{storage, false};
  StaticIndex{storage, false}.set_yanked(nightly("20260102").file, "");
  CHECK(overtaken.drop_nightlies({"recipe"}, 1).empty());
  CHECK(objects.contains(nightly("20260101").key()));
}

TEST_CASE("a run that is killed at any step leaves no dead link, and the next one shows it") {
  const Night failed{"recipe", "20260101", 0, {{"a", "failed", {.id = "compile-error", .message = "the first cause"}}}};
  int kills = 0;
  for (bool ended = false; !ended; ++kills) {
    SteppedStorage::Objects objects;
    SteppedStorage storage{objects, [steps = 0, kills]() mutable {
                             if (steps++ == kills) {
                               throw Killed{};
                             }
                           }};
    try {
      StaticIndex{storage, false}.add_run(failed);
      ended = true;
    } catch (const Killed&) {
    }
    REQUIRE(dead_links(objects).empty());
    const bool is_recorded = objects.contains("cuimg-index.json");
    add_wheel(SteppedStorage{objects}, "one", "1");
    REQUIRE(text::contains(objects["causes.html"], "the first cause") == is_recorded);
    REQUIRE(text::contains(objects["index.html"], "2026-01-01") == is_recorded);
  }
  CHECK(kills > 8);
}

TEST_CASE("a nightly that takes any torch is also in its project's sub-indexes for one") {
  SteppedStorage::Objects objects;
  SteppedStorage storage{objects};
  auto linked = nightly("20260101");
  linked.stack = "cu130-torch2.11";
  StaticIndex{storage, false}.add({{.listing = linked}, {.listing = nightly("20260102")}});
  CHECK(text::contains(objects["cu130-torch2.11/one/index.html"], nightly("20260102").file));
  CHECK_FALSE(text::contains(objects["cu130/one/index.html"], linked.file));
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
