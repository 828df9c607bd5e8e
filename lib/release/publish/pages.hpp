#pragma once

#include <string>
#include <vector>

#include "release/publish/catalog.hpp"

namespace cuimg {

struct Page {
  std::string key;
  std::string content;
};

// The pages that the catalog's unfinished projects appear on. No page comes before one that it links to.
[[nodiscard]] std::vector<Page> unfinished_pages(Catalog catalog);

// The keys of those pages, which are quicker to tell.
[[nodiscard]] std::set<std::string> unfinished_page_keys(const Catalog& catalog);

// Whether cuimg wrote the page, and nobody has edited it.
[[nodiscard]] bool is_own_page(const std::string& content);

}  // namespace cuimg
