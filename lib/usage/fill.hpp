#pragma once

#include <map>
#include <string>

#include "data/data.hpp"
#include "text/text.hpp"

namespace cuimg::usage {

// A template of this folder's data, with each @NAME@ replaced.
inline std::string fill(const std::string& name, const std::map<std::string, std::string>& parts) {
  std::string result{data::read("lib/usage/data/" + name)};
  for (const auto& [mark, part] : parts) {
    result = text::replace_all(result, "@" + mark + "@", part);
  }
  return result;
}

}  // namespace cuimg::usage
