#include <fmt/core.h>

#include <algorithm>

#include "foundation/files/files.hpp"
#include "foundation/report/error.hpp"
#include "foundation/text/redact.hpp"
#include "foundation/text/text.hpp"
#include "recipe/base/facts.hpp"
#include "recipe/cuda/compatibility.hpp"
#include "recipe/keys.hpp"
#include "recipe/lock/format.hpp"
#include "recipe/newest_torch.hpp"

namespace cuimg {
namespace {

constexpr std::uint64_t largest_matrix = 16 << 20;  // each cell, and each value that it reads, copies the recipe

// `read` is a recipe that has the value. The text is shown, so it holds no credential.
std::string setting_text(const std::string& key, const Value& value, const Recipe& read) {
  if (key == "archs") {
    return text::join(to_strings(read.archs), ",");
  }
  if (key == "downloads") {
    std::vector<std::string> parts;
    for (const auto& download : read.downloads) {
      parts.push_back(fmt::format("{} from {}", download.to, public_url(download.url)));
    }
    return "[" + text::join(parts, ", ") + "]";
  }
  if (key == "extensions") {
    std::vector<std::string> parts;
    for (const auto& extension : read.extensions.value()) {
      const auto& source = extension.source;
      parts.push_back(extension.has_own_source() ? describe_source(source, read.file) : source.subdir);
    }
    return "[" + text::join(parts, ", ") + "]";
  }
  return key == "torch"      ? read.torch
         : key == "platform" ? std::string{read.platform.name}
                             : text::without_credentials(value.flow());
}

Setting read_setting(const RecipeKey& key, const Value& value, Recipe recipe) {
  if (auto open = read_open_setting(key.name, value)) {
    return std::move(*open);
  }
  key.read(value, recipe);
  std::map<std::string, int> lines{{key.name, value.line_number()}};
  for (const auto& [name, entry] : value.is_map() ? value.fields() : Fields{}) {
    lines[key.name + "." + name] = entry.line_number();
  }
  Recipe own;
  key.take(own, recipe);
  return {setting_text(key.name, value, recipe), value.flow().size(), [take = key.take, own, lines](Recipe& cell) {
            take(cell, own);
            for (const auto& [name, line] : lines) {
              cell.lines[name] = line;
            }
          }};
}

void check_matrix_size(const Value& matrix, std::uint64_t bytes) {
  if (bytes > largest_matrix) {
    matrix.refuse(fmt::format("the cells, each written out as a recipe, are past the limit of {}",
                              text::format_size(largest_matrix)),
                  "move long values into files of the source, or split the recipe", "limit-exceeded");
  }
}

// `shared_size` is that of the text of `shared`, which gets its `torch_builds` here.
std::vector<Combination> combinations_of(const Value& matrix, Recipe& shared, std::uint64_t shared_size,
                                         const std::vector<RecipeKey>& keys, const TorchSource& torch) {
  std::vector<std::string> names;
  for (const auto& key : keys) {
    if (key.take != nullptr) {
      names.push_back(key.name);
    }
  }
  std::uint64_t values_read = 0;
  const auto read = [&](const std::string& name, const Value& value) {
    check_matrix_size(matrix, ++values_read * shared_size);
    return read_setting(*std::ranges::find(keys, name, &RecipeKey::name), value, shared);
  };
  std::size_t releases_asked = 0;
  const auto ask_once = [&](const Recipe& recipe, std::size_t count) {
    if (count > releases_asked) {
      shared.torch_builds = newest_torch_builds(torch(recipe, count), count);
      releases_asked = count;
    }
    return shared.torch_builds;
  };
  const auto expand = [&](const Combination& open) { return expand_newest_torch(open, shared, matrix, ask_once); };
  auto combinations = expand_matrix(matrix, names, read, expand);
  auto size = combinations.size() * shared_size;
  for (const auto& combination : combinations) {
    for (const auto& entry : combination) {
      size += entry.second->size;
    }
  }
  check_matrix_size(matrix, size);
  return combinations;
}

void refuse_contradictions(const Recipe& recipe, const Fields& fields) {
  const auto refuse = [&](const std::string& key, const std::string& message, const std::string& fix) {
    fields.at(fields.contains(key) ? key : "matrix").refuse(message, fix);
  };
  if (!recipe.artifacts.empty() && recipe.build.empty()) {
    refuse("artifacts", "'artifacts' needs a 'build' command that makes them", "add one, such as 'build: make'");
  }
  const auto is_root = [](const ExtensionSpec& extension) {
    return !extension.has_own_source() && (extension.source.subdir.empty() || extension.source.subdir == ".");
  };
  if (recipe.extensions && !recipe.build.empty() && recipe.artifacts.empty() &&
      std::ranges::none_of(*recipe.extensions, is_root)) {
    refuse("build", "'build' builds the source's root, which 'extensions' does not list",
           "list '.' too, or give one extension the command: {subdir: FOLDER, build: COMMAND}");
  }
}

// The base's name decides, and not its config, so that the archs are the same with and without a lock.
void add_later_archs(Recipe& recipe) {
  if (recipe.later_archs.empty()) {
    return;
  }
  const auto base = base_facts(recipe.base);
  const auto& torch = recipe.torch == "base" && !base.torch.empty() ? base.torch : recipe.torch;
  for (const auto& arch : recipe.later_archs) {
    const auto is_its_family = [&](const Arch& named) { return named.sm == arch.sm && named.suffix == "f"; };
    if (surely_compiles(arch, base.cuda, torch) && std::ranges::none_of(recipe.archs, is_its_family)) {
      recipe.archs.push_back(arch);
    }
  }
  recipe.archs = merged(std::move(recipe.archs));
}

std::vector<Recipe> cells_of(const std::vector<Combination>& combinations, const Recipe& shared) {
  std::vector<Recipe> cells;
  for (const auto& combination : combinations) {
    auto& cell = cells.emplace_back(shared);
    for (const auto& [name, setting] : combination) {
      setting->apply(cell);
      cell.cell_keys[name] = setting->text;
    }
  }
  name_cells(cells);
  return cells;
}

}  // namespace

TorchBuilds locked_torch_builds(const Recipe& shared, std::size_t count) {
  const auto file = lock_path(shared.file);
  if (!fs::exists(file)) {
    return {};
  }
  const auto builds = parse_cell_locks(read_file(file, largest_lock), file).begin()->second.torch_builds;
  return count_releases(builds) < count ? TorchBuilds{} : builds;
}

TorchBuilds offline_torch_builds(const Recipe& shared, std::size_t count) {
  const auto locked = locked_torch_builds(shared, count);
  return locked.empty() ? known_torch_builds() : locked;
}

std::vector<Recipe> parse_recipes(std::string_view text, const fs::path& file, const TorchSource& torch) {
  Document document{text, file};
  const auto root = document.root();
  const auto keys = recipe_keys(fs::weakly_canonical(fs::absolute(file)).parent_path());
  std::vector<std::string> names;
  std::ranges::transform(keys, std::back_inserter(names), &RecipeKey::name);
  names.emplace_back("matrix");
  const auto fields = root.fields(names);

  Recipe shared{.file = file};
  std::uint64_t size = 0;
  for (const auto& key : keys) {
    if (const auto field = fields.find(key.name); field != fields.end()) {
      key.read(field->second, shared);
      size += field->second.flow().size();
    }
  }
  shared.lines = document.key_lines();
  auto cells = fields.contains("matrix")
                   ? cells_of(combinations_of(fields.at("matrix"), shared, size, keys, torch), shared)
                   : std::vector{shared};
  for (const auto& key : keys) {
    const auto lacks_it = [&](const Recipe& cell) { return !cell.lines.contains(key.name); };
    if (key.example.empty() || std::ranges::none_of(cells, lacks_it)) {
      continue;
    }
    if (std::ranges::all_of(cells, lacks_it)) {
      refuse_missing(root, key.name, key.example);
    }
    fields.at("matrix").refuse(
        fmt::format("the cell {} has no '{}'", std::ranges::find_if(cells, lacks_it)->cell, key.name),
        "add the key to its entry of `include`, or outside the matrix");
  }
  for (auto& cell : cells) {
    refuse_contradictions(cell, fields);
    add_later_archs(cell);
  }
  return cells;
}

std::vector<Recipe> load_recipes(const fs::path& file, const TorchSource& torch) {
  std::string text;
  try {
    text = read_file(file, largest_recipe);
  } catch (const Error& error) {
    if (error.finding().id == "limit-exceeded") {
      throw;
    }
    throw Error{ExitCode::bad_input, "invalid-recipe", error.finding().message, error.finding().fix};
  }
  return parse_recipes(text, file, torch);
}

Recipe parse_recipe(std::string_view text, const fs::path& file) {
  auto cells = parse_recipes(text, file);
  auto& first = cells.front();
  if (!first.cell.empty()) {
    throw Error{ExitCode::bad_input,
                {.id = "invalid-recipe",
                 .message = "this command takes a recipe with no matrix",
                 .fix = "write the cell as a recipe of its own",
                 .file = first.file,
                 .line = first.line_of("matrix")}};
  }
  return std::move(first);
}

}  // namespace cuimg
