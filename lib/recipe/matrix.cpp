#include "recipe/matrix.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

namespace cuimg {
namespace {

constexpr std::size_t most_cells = 1000;

// Equal values of a key share one Setting, so that settings are compared by address.
bool has_all(const Combination& cell, const Combination& settings) { return std::ranges::includes(cell, settings); }

bool agrees(const Combination& cell, const Combination& settings) {
  return std::ranges::all_of(settings, [&](const auto& entry) {
    const auto found = cell.find(entry.first);
    return found == cell.end() || found->second == entry.second;
  });
}

// Adds the entry to those of a combination's cells that it agrees with. If there is none, it makes one more.
void extend(std::vector<Combination>& cells, Combination combination, const Combination& entry) {
  bool added = false;
  for (auto& cell : cells) {
    if (agrees(cell, entry)) {
      cell.insert(entry.begin(), entry.end());
      added = true;
    }
  }
  if (!added) {
    combination.insert(entry.begin(), entry.end());
    cells.push_back(std::move(combination));
  }
}

class Matrix {
public:
  Matrix(const Value& matrix, const std::vector<std::string>& keys, const SettingReader& read, const Expansion& expand)
      : m_matrix{matrix}, m_keys{keys}, m_read{read} {
    auto known = keys;
    known.insert(known.end(), {"include", "exclude"});
    auto axes = matrix.fields(known);
    const auto included = axes.extract("include");
    const auto excluded = axes.extract("exclude");
    multiply(axes);
    replace_open_values(expand);
    if (included) {
      m_included = read_entries(included.mapped(), true);
    }
    if (excluded) {
      m_excluded = read_entries(excluded.mapped(), false);
    }
  }

  std::vector<Combination> cells() && {
    drop_excluded(m_product);
    std::vector<Combination> cells;
    std::set<const Combination*> placed;
    for (const auto& combination : m_product) {
      std::vector extended{combination};
      for (const auto& entry : m_included) {
        if (agrees(combination, entry)) {
          extend(extended, combination, entry);
          placed.insert(&entry);
          check_count(cells.size() + extended.size());
        }
      }
      std::ranges::move(extended, std::back_inserter(cells));
    }
    drop_excluded(cells);
    std::ranges::copy_if(m_included, std::back_inserter(cells), [&](auto& entry) { return !placed.contains(&entry); });
    check_count(cells.size());
    std::set<Combination> seen;
    std::erase_if(cells, [&](const Combination& cell) { return !seen.insert(cell).second; });
    if (cells.empty()) {
      m_matrix.refuse("the matrix has no cell", "give a key a list of values, and do not exclude them all");
    }
    return cells;
  }

private:
  void check_count(std::size_t cells) const {
    if (cells > most_cells) {
      m_matrix.refuse(fmt::format("the matrix has more than the limit of {} cells, before `exclude`", most_cells),
                      "pair values with `include`, or split the recipe", "limit-exceeded");
    }
  }

  // The value's one Setting, and whether the matrix had none for it so far.
  std::pair<std::shared_ptr<const Setting>, bool> intern(const std::string& key, Setting value) {
    const auto setting = std::make_shared<const Setting>(std::move(value));
    const auto [place, is_new] = m_settings.try_emplace({key, setting->text}, setting);
    return {place->second, is_new};
  }

  void multiply(const Fields& axes) {
    std::size_t count = 1;
    for (const auto& [key, list] : axes) {
      if (list.size() == 0) {
        list.refuse(fmt::format("'matrix.{}' has no value", key), "list its values, or remove it");
      }
      check_count(count *= list.size());
    }
    m_product.resize(axes.empty() ? 0 : 1);
    for (const auto& key : m_keys) {
      if (const auto axis = axes.find(key); axis != axes.end()) {
        multiply_by(key, axis->second);
      }
    }
  }

  void multiply_by(const std::string& key, const Value& list) {
    std::vector<std::shared_ptr<const Setting>> settings;
    for (const auto& value : list.items()) {
      const auto [setting, is_new] = intern(key, m_read(key, value));
      if (!is_new) {
        value.refuse(fmt::format("'matrix.{}' has '{:.200}' twice", key, setting->text), "keep one of them");
      }
      settings.push_back(setting);
    }
    for (const auto& shorter : std::exchange(m_product, {})) {
      for (const auto& setting : settings) {
        m_product.emplace_back(shorter)[key] = setting;
      }
    }
  }

  void replace_open_values(const Expansion& expand) {
    for (const auto& combination : std::exchange(m_product, {})) {
      if (std::ranges::none_of(combination, [](const auto& entry) { return entry.second->is_open(); })) {
        m_product.push_back(combination);
        continue;
      }
      for (const auto& settings : expand(combination)) {
        auto& cell = m_product.emplace_back(combination);
        for (const auto& [key, setting] : settings) {
          cell[key] = intern(key, setting).first;
          m_open_keys.insert(key);
        }
      }
      check_count(m_product.size());
    }
  }

  std::vector<Combination> read_entries(const Value& list, bool may_add_values) {
    std::vector<Combination> entries;
    for (const auto& item : list.items()) {
      auto& entry = entries.emplace_back();
      for (const auto& [key, value] : item.fields(m_keys)) {
        const auto [setting, is_new] = intern(key, m_read(key, value));
        if (setting->is_open()) {
          value.refuse(fmt::format("'{}' stands for several values, and an entry takes one", setting->text),
                       "name the value");
        }
        if (is_new && !may_add_values && !m_open_keys.contains(key)) {
          value.refuse(
              fmt::format("the matrix gives no cell '{}: {:.200}', so this excludes nothing", key, setting->text),
              "name a value that the matrix has, or remove the entry");
        }
        entry[key] = setting;
      }
      if (entry.empty()) {
        item.refuse("this entry names no key", "write one such as {python: 3.12, torch: 2.11.0}");
      }
    }
    return entries;
  }

  void drop_excluded(std::vector<Combination>& cells) const {
    std::erase_if(cells, [&](const Combination& cell) {
      return std::ranges::any_of(m_excluded, [&](const Combination& entry) { return has_all(cell, entry); });
    });
  }

  const Value& m_matrix;
  const std::vector<std::string>& m_keys;
  const SettingReader& m_read;
  std::map<std::pair<std::string, std::string>, std::shared_ptr<const Setting>> m_settings;  // by key and text
  std::set<std::string> m_open_keys;  // whose values come and go with torch's releases
  std::vector<Combination> m_product;
  std::vector<Combination> m_included;
  std::vector<Combination> m_excluded;
};

}  // namespace

std::vector<Combination> expand_matrix(const Value& matrix, const std::vector<std::string>& keys,
                                       const SettingReader& read, const Expansion& expand) {
  return Matrix{matrix, keys, read, expand}.cells();
}

}  // namespace cuimg
