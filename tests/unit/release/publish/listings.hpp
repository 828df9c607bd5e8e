#pragma once

#include <string>

#include "foundation/files/sha256.hpp"
#include "foundation/text/text.hpp"
#include "release/publish/catalog.hpp"

namespace cuimg::test {

inline Listing listing(const std::string& project, const std::string& version) {
  const auto file = project + "-" + version + "-py3-none-any.whl";
  return {.file = file, .sha256 = sha256(file), .stack = "cu130", .gpu = "passed"};
}

inline Listing nightly(const std::string& date, const std::string& commit = "a", const std::string& python = "py3") {
  auto wheel = listing("one", "2.dev" + date + "+g" + commit);
  wheel.file = text::replace_all(wheel.file, "py3", python);
  wheel.has_lock = true;
  wheel.nightly = NightlyMark{"recipe", date, commit + python};
  return wheel;
}

inline Listing with_image(Listing nightly) {
  nightly.nightly.value().image = {"registry.example.org/one", "cu130-py3.12", "sha256:" + sha256(nightly.file)};
  return nightly;
}

}  // namespace cuimg::test
