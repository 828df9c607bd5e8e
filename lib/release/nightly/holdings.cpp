#include "release/nightly/holdings.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "foundation/text/text.hpp"
#include "release/publish/destination.hpp"
#include "release/publish/index.hpp"
#include "release/publish/series.hpp"

namespace cuimg {

Holdings::Holdings(const std::string& target) {
  const auto destination = parse_destination(target);
  if (destination.kind == Destination::Kind::upload) {
    m_server.emplace(parse_url(destination.place).value(), Http{false});
  } else {
    const auto storage = open_storage(destination);
    const StaticIndex index{*storage, true};
    m_inputs = current_nightly_inputs(index.catalog());
    for (const auto& [project, wheels] : index.catalog().projects) {
      for (const auto& wheel : last_nightlies(wheels)) {
        const auto& mark = wheel.nightly.value();
        m_names[mark.family][mark.date][mark.inputs].push_back(wheel.file);
      }
    }
  }
}

std::vector<std::vector<std::string>> Holdings::last_builds_of(const std::string& family) const {
  std::vector<std::vector<std::string>> builds;
  if (const auto dates = m_names.find(family); dates != m_names.end()) {
    for (const auto& [inputs, names] : dates->second.rbegin()->second) {
      builds.push_back(names);
    }
  }
  return builds;
}

bool Holdings::has_wheel_like(const std::string& project, const Lock& lock, const std::string& source_id) const {
  if (!m_server) {
    return false;
  }
  const auto& cuda = lock.base.facts.cuda;
  const auto with_torch = text::replace_all(sub_index_name(cuda, lock.torch_version()), "-", "");
  const auto stack = fmt::format("(?:{}|{})", RE2::QuoteMeta(with_torch), sub_index_name(cuda, ""));
  const RE2 name{fmt::format(R"(.*\.dev\d{{8}}\+{}\.g([0-9a-f]+)-(?:cp{}-\w+|[\w.]+-(?:abi3|none))-(?:.*{}|any)\.whl)",
                             stack, text::replace_all(lock.python_minor(), ".", ""), lock.platform.machine)};
  return std::ranges::any_of(m_server->files_of(project), [&](const IndexFile& file) {
    std::string short_id;
    return RE2::FullMatch(file.name, name, &short_id) && source_id.starts_with(short_id);
  });
}

}  // namespace cuimg
