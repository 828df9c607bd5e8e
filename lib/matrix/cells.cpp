#include "matrix/cells.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "build/preflight.hpp"
#include "text/text.hpp"

namespace cuimg {
namespace {

using Recipes = std::vector<Recipe>;

[[noreturn]] void refuse_choice(const Recipes& recipes, const std::string& message,
                                const std::optional<std::string>& near = {}) {
  const auto list = fmt::format("`cuimg matrix {}` lists the cells", text::shell_quote(recipes.front().file.string()));
  throw Error{ExitCode::bad_input, "bad-usage", message,
              near ? fmt::format("did you mean '{}'? {}", *near, list) : list};
}

void require_among(const std::string& word, const std::set<std::string>& known, const Recipes& recipes) {
  if (!known.contains(word)) {
    refuse_choice(recipes, fmt::format("no cell has {}'{}'", text::contains(word, "=") ? "" : "the name ", word),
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

// The cells that are named, and those that have one of the given values for each key that is given.
Recipes pick(Recipes recipes, const std::vector<std::string>& choice) {
  if (recipes.front().cell.empty()) {
    throw Error{ExitCode::bad_input, "bad-usage", recipes.front().file.string() + " has no matrix", "leave out --cell"};
  }
  std::set<std::string> known;
  for (const auto& recipe : recipes) {
    known.insert(recipe.cell);
    for (const auto& [key, value] : recipe.cell_keys) {
      known.insert(as_condition(key, value));
    }
  }
  std::set<std::string> words;
  std::set<std::string> keys;
  for (const auto& given : choice) {
    const auto& word = *words.insert(normal_form(given)).first;
    require_among(word, known, recipes);
    if (const auto equals = word.find('='); equals != word.npos) {
      keys.insert(word.substr(0, equals));
    }
  }
  const auto is_chosen = [&](const Recipe& recipe) {
    const auto fits = [&](const std::string& key) {
      return recipe.cell_keys.contains(key) && words.contains(as_condition(key, recipe.cell_keys.at(key)));
    };
    return words.contains(recipe.cell) || (!keys.empty() && std::ranges::all_of(keys, fits));
  };
  if (std::ranges::none_of(recipes, is_chosen)) {
    refuse_choice(recipes, "no cell has all of " + text::join(choice, " and "));
  }
  std::erase_if(recipes, std::not_fn(is_chosen));
  return recipes;
}

Recipes load_chosen(const fs::path& file, const CellChoice& choice) {
  return choice && !choice->empty() ? pick(load_recipes(file), *choice) : load_recipes(file);
}

std::optional<Finding> why_impossible(const Recipe& recipe) {
  Report report;
  report.ignore(recipe.ignore);
  report.add(judge_names(recipe));
  return has_error(report.findings()) ? std::optional{report.findings().front()} : std::nullopt;
}

}  // namespace

Cells load_cells(const fs::path& file, const CellChoice& choice) {
  Cells cells;
  for (auto& recipe : load_chosen(file, choice)) {
    auto impossible = recipe.cell.empty() ? std::nullopt : why_impossible(recipe);
    cells.push_back({std::move(recipe), std::move(impossible)});
  }
  return cells;
}

Recipe load_one_cell(const fs::path& file, const CellChoice& choice) {
  const auto recipes = load_chosen(file, choice);
  if (recipes.size() > 1) {
    refuse_choice(recipes, fmt::format("this command works on one cell, and {} are chosen: pick one, as with --cell {}",
                                       recipes.size(), recipes.front().cell));
  }
  return recipes.front();
}

fs::path cell_folder(const fs::path& output, const Recipe& recipe) {
  return recipe.cell.empty() ? output : output / recipe.cell;
}

}  // namespace cuimg
