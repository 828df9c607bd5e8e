#include "release/publish/index.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "foundation/files/signatures.hpp"
#include "foundation/process/interrupt.hpp"
#include "foundation/text/redact.hpp"
#include "release/publish/pages.hpp"
#include "release/publish/series.hpp"

namespace cuimg {
namespace {

constexpr auto catalog_key = "cuimg-index.json";

// An attempt fails only because another publisher made progress, so there is nothing to wait for between them.
constexpr int most_index_attempts = 1000;

std::vector<Page> with_folder_keys(std::vector<Page> pages) {
  std::vector<Page> all;
  for (auto& page : pages) {
    if (page.key.ends_with("/index.html")) {
      all.push_back({page.key.substr(0, page.key.rfind('/') + 1), page.content});
    }
    all.push_back(std::move(page));
  }
  return all;
}

}  // namespace

StaticIndex::StaticIndex(Storage& storage, bool dry_run) : m_storage{storage}, m_dry_run{dry_run} {
  if (!m_dry_run) {
    m_storage.begin_writing();
  }
  load();
  for (const auto* key : {"index.html", "simple/index.html"}) {
    // The second look at the catalog is for a publisher that has made the index in the meantime.
    if (m_version.empty() && m_storage.read(key) && !m_storage.read(catalog_key)) {
      throw Error{ExitCode::bad_input, "bad-index",
                  fmt::format("{} would be overwritten, and there is no {} to show that it is cuimg's",
                              text::without_credentials(m_storage.url_of(key)), catalog_key),
                  "publish to a folder or prefix of its own"};
    }
  }
}

std::vector<Effect> StaticIndex::add(const std::vector<BuiltWheel>& wheels) {
  std::vector<Effect> effects;
  std::set<std::size_t> copied;
  const auto change = [&](Catalog& catalog) {
    effects.clear();
    for (const auto& wheel : wheels) {
      effects.push_back(catalog.add(wheel.listing));
    }
  };
  commit(change, [&] {
    for (std::size_t number = 0; number < wheels.size(); ++number) {
      if (effects[number] != Effect::unchanged && copied.insert(number).second) {
        store_files(wheels[number], effects[number]);
      }
    }
  });
  return effects;
}

std::vector<Listing> StaticIndex::set_yanked(const std::string& selector, const std::optional<std::string>& reason) {
  std::vector<Listing> selected;
  commit([&](Catalog& catalog) { selected = catalog.set_yanked(selector, reason); });
  return selected;
}

std::vector<Listing> StaticIndex::drop_nightlies(const std::set<std::string>& recipes, std::size_t keep,
                                                 const BeforeDrop& before) {
  std::vector<Listing> surplus;
  const auto change = [&](Catalog& catalog) {
    surplus = surplus_nightlies(catalog, recipes, keep);
    std::set<std::string> files;
    std::ranges::transform(surplus, std::inserter(files, files.end()), &Listing::file);
    catalog.drop(files);
  };
  commit(change, [&] {
    if (before) {
      before(surplus);
    }
  });
  return surplus;
}

void StaticIndex::add_run(const Night& run) {
  commit([&](Catalog& catalog) { catalog.has_new_run |= cuimg::add_run(catalog.nights, run); });
}

void StaticIndex::store_files(const BuiltWheel& wheel, Effect effect) {
  throw_if_interrupted();
  const auto& listing = wheel.listing;
  if (effect == Effect::added) {
    m_storage.copy_in(listing.key(), wheel.path, listing.sha256);
    m_storage.write(listing.metadata_key(), wheel.metadata, "");  // if it is there, it is the same
  }
  if (listing.has_lock && !m_storage.read(listing.lock_key())) {
    m_storage.write(listing.lock_key(), wheel.lock, "");  // one that came first gives the same bytes
  }
}

void StaticIndex::load() {
  const auto stored = m_storage.read(catalog_key);
  const auto place = text::without_credentials(m_storage.url_of(catalog_key));
  m_catalog = stored ? parse_catalog(stored->content, place) : Catalog{};
  m_version = stored ? stored->version : "";
}

void StaticIndex::require_own_pages() const {
  if (m_catalog.is_finished()) {
    return;
  }
  for (const auto& key : unfinished_page_keys(m_catalog)) {
    if (const auto stored = m_storage.read(key); stored && !is_own_page(stored->content)) {
      throw foreign_file(text::without_credentials(m_storage.url_of(key)),
                         "move it away, or publish to a folder or prefix of its own");
    }
  }
}

void StaticIndex::commit(const std::function<void(Catalog&)>& change, const std::function<void()>& store) {
  if (m_dry_run) {
    change(m_catalog);
    require_own_pages();
    return;
  }
  retry_when_overtaken([&] {
    change(m_catalog);
    require_own_pages();
    store();
    return m_catalog.is_finished() || save();
  });
  retry_when_overtaken([&] { return m_catalog.is_finished() || finish_pages(); });
}

void StaticIndex::retry_when_overtaken(const std::function<bool()>& attempt) {
  for (int number = 1; !attempt(); ++number) {
    throw_if_interrupted();
    if (number == most_index_attempts) {
      throw Error{ExitCode::failed, "publish-refused",
                  fmt::format("the index changed under {} attempts to write to it", number),
                  "publish again, with fewer publishers at once; the store must support If-Match on PUT"};
    }
    load();
  }
}

bool StaticIndex::save() {
  const auto version = m_storage.write(catalog_key, to_string(m_catalog), m_version);
  m_version = version.value_or(m_version);
  return version.has_value();
}

// The pages' versions are read before the catalog is seen to be current. A page that a newer catalog gives is thus
// written after that, and the conditional write cannot put an older one over it.
bool StaticIndex::finish_pages() {
  auto pages = unfinished_pages(m_catalog);
  if (m_storage.needs_folder_keys()) {
    pages = with_folder_keys(std::move(pages));
  }
  std::vector<std::pair<const Page*, std::string>> outdated;
  for (const auto& page : pages) {
    if (const auto stored = m_storage.read(page.key); !stored || stored->content != page.content) {
      outdated.emplace_back(&page, stored ? stored->version : "");
    }
  }
  if (m_storage.read(catalog_key).value_or(StoredText{}).version != m_version) {
    return false;
  }
  for (const auto& [page, version] : outdated) {
    if (!m_storage.write(page->key, page->content, version)) {
      return false;
    }
  }
  for (const auto& wheel : std::exchange(m_catalog.leaving, {})) {
    for (const auto& key : {wheel.lock_key(), wheel.metadata_key(), wheel.key()}) {
      m_storage.remove(key);
    }
  }
  m_catalog.unfinished.clear();
  m_catalog.has_new_run = false;
  return save();
}

}  // namespace cuimg
