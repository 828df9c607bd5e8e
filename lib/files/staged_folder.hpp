#pragma once

#include "files/files.hpp"

namespace cuimg {

// A hidden folder inside `target` to fill with entries for it. What is not published is removed, so a full disk or a
// failure halfway leaves the target as it was.
class StagedFolder {
public:
  explicit StagedFolder(fs::path target);
  ~StagedFolder();
  StagedFolder(const StagedFolder&) = delete;
  StagedFolder& operator=(const StagedFolder&) = delete;

  [[nodiscard]] const fs::path& path() const { return m_name.path(); }
  [[nodiscard]] const fs::path& target() const { return m_target; }

  // Moves each entry over the target's of that name, which needs no space. Those with the extension `last` go last.
  void publish(const fs::path& last);

private:
  fs::path m_target;
  StagedFile m_name;
};

}  // namespace cuimg
