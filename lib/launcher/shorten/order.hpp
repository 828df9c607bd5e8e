#pragma once

#include <span>
#include <string>
#include <unordered_set>

#include "launcher/shorten/outline.hpp"

namespace cuimg::shorten {

// PTX lists a template's instances, and their strings, in the order of their first use. A first use in the code that
// was cut moves one: the program is the same, but not its bytes.
class Order {
public:
  // `cuts` are parts of the declarations' text, in their order.
  Order(std::span<const Declaration> declarations, std::span<const std::string_view> cuts);

  // Whether the PTX holds an instance or a string that the cut code could have led to.
  [[nodiscard]] bool may_differ(std::string_view ptx) const;

private:
  [[nodiscard]] bool may_move(std::string_view symbol) const;

  std::unordered_set<std::string> m_unreached_names;
  std::unordered_set<std::string> m_reached_strings;  // their letters and digits
};

}  // namespace cuimg::shorten
