#include "build/matrix/cells.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "build/preflight.hpp"
#include "foundation/report/bad_usage.hpp"
#include "foundation/text/text.hpp"
#include "inputs/packages/torch_index.hpp"
#include "recipe/newest_torch.hpp"

namespace cuimg {
namespace {

[[noreturn]] void refuse_choice(const fs::path& file, const std::string& message,
                                const std::optional<std::string>& near = {}) {
  const auto list = fmt::format("`cuimg matrix {}` lists the cells", text::shell_quote(file.string()));
  throw bad_usage(message, near ? fmt::format("did you mean '{}'? {}", *near, list) : list);
}

void require_among(const std::string& word, const std::set<std::string>& known, const fs::path& file) {
  if (!known.contains(word)) {
    refuse_choice(file, fmt::format("no cell has {}'{}'", text::contains(word, "=") ? "" : "the name ", word),
                  text::nearest(word, {known.begin(), known.end()}));
  }
}

std::string as_condition(const std::string& key, const std::string& value) { return text::lower(key + "=" + value); }

// As as_condition() gives it for a cell that has this value.
std::string normal_form(const std::string& given) {
  constexpr std::string_view archs = "archs=";
  const auto word = text::lower(given);
  return word.starts_with(archs)
             ? as_condition("archs", text::join(to_strings(parse_archs(word.substr(archs.size()))), ","))
             : word;
}

// Every name and condition that fits some cell.
std::set<std::string> known_words(const Cells& cells) {
  std::set<std::string> known;
  for (const auto& cell : cells) {
    known.insert(cell.recipe.cell);
    for (const auto& [key, value] : cell.recipe.cell_keys) {
      known.insert(as_condition(key, value));
    }
  }
  return known;
}

// It is named, or has one of the given values for each key that is given.
bool is_chosen(const Recipe& recipe, const std::set<std::string>& words, const std::set<std::string>& keys) {
  const auto fits = [&](const std::string& key) {
    return recipe.cell_keys.contains(key) && words.contains(as_condition(key, recipe.cell_keys.at(key)));
  };
  return words.contains(recipe.cell) || (!keys.empty() && std::ranges::all_of(keys, fits));
}

Cells load_unjudged(const fs::path& file, const CellChoice& choice, const TorchSource& torch) {
  Cells cells;
  for (auto& recipe : load_recipes(file, torch)) {
    cells.push_back({std::move(recipe)});
  }
  return choose_cells(std::move(cells), choice);
}

std::optional<Finding> why_impossible(const Recipe& recipe) {
  Report report;
  report.ignore(recipe.ignore);
  report.add(judge_names(recipe));
  if (const auto reason = why_torch_lacks(recipe)) {
    report.add(*reason);
  }
  return has_error(report.findings()) ? std::optional{report.findings().front()} : std::nullopt;
}

}  // namespace

Cells load_cells(const fs::path& file, const CellChoice& choice, const TorchSource& torch) {
  auto cells = load_unjudged(file, choice, torch);
  for (auto& [recipe, impossible] : cells) {
    impossible = recipe.cell.empty() ? std::nullopt : why_impossible(recipe);
  }
  return cells;
}

TorchSource online_torch_builds(bool renew, Report& report) {
  return [renew, &report](const Recipe& shared, std::size_t count) {
    const auto locked = renew ? TorchBuilds{} : locked_torch_builds(shared, count);
    return locked.empty() ? ask_torch_builds(report) : locked;
  };
}

Cells choose_cells(Cells cells, const CellChoice& choice) {
  if (!choice || choice->empty()) {
    return cells;
  }
  const auto file = cells.front().recipe.file;
  require_usage(!cells.front().recipe.cell.empty(), file.string() + " has no matrix", "leave out --cell");
  const auto known = known_words(cells);
  std::set<std::string> words;
  std::set<std::string> keys;
  for (const auto& given : *choice) {
    const auto& word = *words.insert(normal_form(given)).first;
    require_among(word, known, file);
    if (const auto equals = word.find('='); equals != word.npos) {
      keys.insert(word.substr(0, equals));
    }
  }
  std::erase_if(cells, [&](const Cell& cell) { return !is_chosen(cell.recipe, words, keys); });
  if (cells.empty()) {
    refuse_choice(file, "no cell has all of " + text::join(*choice, " and "));
  }
  return cells;
}

Recipe load_one_cell(const fs::path& file, const CellChoice& choice, const TorchSource& torch) {
  const auto cells = load_unjudged(file, choice, torch);
  if (cells.size() > 1) {
    refuse_choice(file, fmt::format("this command works on one cell, and {} are chosen: pick one, as with --cell {}",
                                    cells.size(), cells.front().recipe.cell));
  }
  return cells.front().recipe;
}

fs::path cell_folder(const fs::path& output, const Recipe& recipe) {
  return recipe.cell.empty() ? output : output / recipe.cell;
}

}  // namespace cuimg
