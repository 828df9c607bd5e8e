#include <algorithm>

#include "input.hpp"
#include "launcher/shorten/device_text.hpp"

// The input is taken for cicc's preprocessed text, and for the PTX that comes of it.
void cuimg::fuzz::read(const std::string& input) {
  if (const auto shortened = shorten::without_host_code(input)) {
    require(std::ranges::count(shortened->text, '\n') == std::ranges::count(input, '\n'));
    std::ignore = shortened->order.may_differ(input);
  }
}
