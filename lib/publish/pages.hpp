#pragma once

#include <string>
#include <vector>

#include "publish/catalog.hpp"

namespace cuimg {

struct Page {
  std::string key;
  std::string content;
};

// The pages that the catalog's unfinished projects appear on. No page comes before one that it links to.
[[nodiscard]] std::vector<Page> unfinished_pages(Catalog catalog);

// The narrowest index that lists the wheel.
[[nodiscard]] std::string index_of(const Listing& wheel);

}  // namespace cuimg
