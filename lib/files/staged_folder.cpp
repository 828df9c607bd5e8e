#include "files/staged_folder.hpp"

#include <algorithm>
#include <vector>

namespace cuimg {

StagedFolder::StagedFolder(fs::path target) : m_target{std::move(target)}, m_name{m_target / "folder"} {
  fs::create_directory(path());
}

StagedFolder::~StagedFolder() {
  std::error_code ignored;
  fs::remove_all(path(), ignored);
}

void StagedFolder::publish(const fs::path& last) {
  std::vector<fs::path> entries{fs::directory_iterator{path()}, {}};
  std::ranges::sort(entries, {}, [&](const fs::path& entry) { return entry.extension() == last; });
  for (const auto& entry : entries) {
    const auto place = m_target / entry.filename();
    if (fs::is_directory(entry)) {
      std::error_code absent;
      fs::rename(place, entry.string() + ".former", absent);
      fs::rename(entry, place);
    } else {
      StagedFile file{place};
      fs::rename(entry, file.path());
      file.publish();
    }
  }
}

}  // namespace cuimg
