#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "recipe/lock/lock.hpp"
#include "release/publish/upload.hpp"

namespace cuimg {

// Which nightlies a target has already.
class Holdings {
public:
  explicit Holdings(const std::string& target);

  // A static index records the inputs of each nightly.
  [[nodiscard]] bool has_inputs(const std::string& inputs) const { return m_inputs.contains(inputs); }

  // The server of an upload URL tells file names only, which show the source, the stack and the Python of a lock.
  [[nodiscard]] bool has_wheel_like(const std::string& project, const Lock& lock, const std::string& source_id) const;

  // For each build of a family's last date there, the names of its wheels.
  [[nodiscard]] std::vector<std::vector<std::string>> last_builds_of(const std::string& family) const;

private:
  // By family, then by date, then by inputs.
  std::map<std::string, std::map<std::string, std::map<std::string, std::vector<std::string>>>> m_names;
  std::set<std::string> m_inputs;
  std::optional<Uploader> m_server;
};

}  // namespace cuimg
