#pragma once

#include <functional>
#include <vector>

#include "net/storage/storage.hpp"
#include "release/publish/built.hpp"
#include "release/publish/catalog.hpp"

namespace cuimg {

// A static index that publishers share. A change is made in this order: the new files, the catalog, the pages, the
// deletions, and the catalog again, to say that all is done. So no link is ever dead, and whoever comes next finishes
// for a publisher that was killed.
class StaticIndex {
public:
  // With `dry_run` each change gives its result and writes nothing. Throws `bad-index`. A change throws
  // `file-exists` if it would replace a page of someone else.
  StaticIndex(Storage& storage, bool dry_run);

  // All of the wheels, or none. Returns the effect for each.
  std::vector<Effect> add(const std::vector<BuiltWheel>& wheels);

  // See Catalog::set_yanked().
  std::vector<Listing> set_yanked(const std::string& selector, const std::optional<std::string>& reason);

  // Removes and returns what surplus_nightlies() names. `before` gets them while the stored catalog still has them.
  using BeforeDrop = std::function<void(const std::vector<Listing>&)>;
  std::vector<Listing> drop_nightlies(const std::set<std::string>& recipes, std::size_t keep,
                                      const BeforeDrop& before = {});

  // Enters a nightly run into the front page's grid.
  void add_run(const Night& run);

  // Sees what other publishers have done meanwhile.
  void load();

  [[nodiscard]] const Catalog& catalog() const { return m_catalog; }

private:
  void require_own_pages() const;
  void store_files(const BuiltWheel& wheel, Effect effect);
  void commit(
      const std::function<void(Catalog&)>& change, const std::function<void()>& store = [] {});
  void retry_when_overtaken(const std::function<bool()>& attempt);
  [[nodiscard]] bool save();
  [[nodiscard]] bool finish_pages();

  Storage& m_storage;
  bool m_dry_run;
  Catalog m_catalog;
  std::string m_version;  // of the stored catalog that m_catalog came from
};

}  // namespace cuimg
