#pragma once

#include <string>

#include "release/publish/catalog.hpp"

// What the pages of an index have in common.
namespace cuimg {

inline constexpr auto whole_index = "simple";  // it lists every wheel, whatever its stack

// The narrowest index that lists the wheel.
[[nodiscard]] std::string index_of(const Listing& wheel);

// Fit for an element's text, and for an attribute in double quotes.
[[nodiscard]] std::string as_html(std::string content);

// Whether it has passed on a GPU and whether it is yanked, as HTML.
[[nodiscard]] std::string remarks_on(const Listing& wheel);

// A sealed page for people to read.
[[nodiscard]] std::string readers_page(const std::string& title, const std::string& body);

}  // namespace cuimg
