#include "recipe/lock/lock_file.hpp"

#include <algorithm>
#include <utility>

namespace cuimg {

void LockFile::read() {
  const auto text = fs::exists(m_path) ? std::optional{read_file(m_path, largest_lock)} : std::nullopt;
  if (text != m_text) {
    m_cells = text ? parse_cell_locks(*text, m_path) : CellLocks{};
    m_text = text;
    m_changed = false;
  }
}

void LockFile::write() {
  if (std::exchange(m_changed, false)) {
    m_text = to_yaml(m_cells);
    replace_file(fs::weakly_canonical(m_path), *m_text);  // a link to the lock stays one
  }
}

bool LockFile::has(const std::string& cell, const Lock& lock) const {
  return m_cells.contains(cell) && to_yaml(m_cells.at(cell)) == to_yaml(lock);
}

void LockFile::put(const std::string& cell, const Lock& lock) {
  m_renewed.insert(cell);
  if (has(cell, lock)) {
    return;
  }
  std::erase_if(m_cells, [&](const auto& other) { return cell.empty() || other.first.empty(); });
  m_cells[cell] = lock;
  for (auto& [name, other] : m_cells) {
    other.source_name = lock.source_name;
    other.source = lock.source;
    other.patches = lock.patches;
    other.nightly = lock.nightly;
    other.torch_builds = lock.torch_builds;
  }
  m_changed = true;
}

void LockFile::keep_only(const std::set<std::string>& cells) {
  const auto is_gone = [&](const auto& entry) { return !cells.contains(entry.first); };
  if (!std::ranges::all_of(m_cells, is_gone) && std::erase_if(m_cells, is_gone) > 0) {  // the source's pin stays
    m_changed = true;
  }
}

std::optional<Lock> LockFile::find(const std::string& cell, const std::string& checksum) const {
  auto found = m_cells.find(cell);
  if (found == m_cells.end()) {
    found = std::ranges::find_if(m_cells, [&](const auto& other) { return other.second.recipe == checksum; });
  }
  return found == m_cells.end() ? std::nullopt : std::optional{found->second};
}

}  // namespace cuimg
