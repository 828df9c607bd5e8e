#include "container/plan/lists.hpp"

#include <fmt/core.h>

namespace cuimg {

std::string packages_folder(const std::string& set_name) { return "packages/" + set_name; }

std::string early_folder(const std::string& set_name) { return packages_folder(set_name) + "-large"; }

std::string list_file(const std::string& set_name) { return packages_folder(set_name) + "/pins.txt"; }

std::string package_list(const Pins& pins) {
  std::string list;
  for (const auto& pin : pins) {
    list += fmt::format("{}  {}\n", pin.sha256, pin.file_name());
  }
  return list;
}

std::string requirement_list(const Pins& pins) {
  std::string list;
  for (const auto& pin : pins) {
    list += fmt::format("{}=={} --hash=sha256:{}\n", pin.name, pin.version, pin.sha256);
  }
  return list;
}

}  // namespace cuimg
