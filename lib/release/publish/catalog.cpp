#include "release/publish/catalog.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "foundation/files/sha256.hpp"
#include "foundation/names/image_reference.hpp"
#include "foundation/names/project_name.hpp"
#include "foundation/text/text.hpp"

namespace cuimg {
namespace {

constexpr int catalog_format = 3;

// A publisher may still be deleting a wheel that another has finished deleting. While the name is remembered, nobody
// can list those files again under its hands.
constexpr std::size_t most_dropped_names = 1000;

// One spelling for the file names that installers take for the same wheel.
std::string wheel_identity(const std::string& file) {
  const auto dash = std::min(file.find('-'), file.size());
  return normalize_project_name(file.substr(0, dash)) + text::lower(file.substr(dash));
}

bool is_selected(const Listing& wheel, const std::string& selector) {
  const auto equals = selector.find("==");
  if (equals == selector.npos) {
    return wheel_identity(wheel.file) == wheel_identity(selector);
  }
  // As for pip, a version with no local part stands for each of its local versions too.
  const auto version = text::lower(wheel.version()) + "+";
  return wheel.project() == normalize_project_name(selector.substr(0, equals)) &&
         version.starts_with(text::lower(selector.substr(equals + 2)) + "+");
}

Listing listing_from_json(const nlohmann::json& entry) {
  Listing wheel{.file = entry.at("file"),
                .sha256 = entry.at("sha256"),
                .size = entry.at("size"),
                .metadata_sha256 = entry.at("metadata_sha256"),
                .requires_python = entry.at("requires_python"),
                .summary = entry.at("summary"),
                .stack = entry.at("stack"),
                .cards = entry.at("cards"),
                .gpu = entry.at("gpu"),
                .published = entry.at("published"),
                .has_lock = entry.value("lock", false),
                .torch = entry.value("torch", ""),
                .torch_index = entry.value("torch_index", "")};
  if (entry.contains("yanked")) {
    wheel.yanked = entry.at("yanked").get<std::string>();
  }
  if (const auto mark = entry.find("nightly"); mark != entry.end()) {
    wheel.nightly = NightlyMark{mark->at("recipe"), mark->at("date"), mark->at("inputs"), mark->value("cell", ""),
                                mark->value("family", "")};
    if (const auto image = mark->find("image"); image != mark->end()) {
      wheel.nightly->image = {image->at("repository"), image->at("variant"), image->at("digest")};
    }
  }
  return wheel;
}

void set_unless_empty(nlohmann::json& entry, const char* key, const std::string& value) {
  if (!value.empty()) {
    entry[key] = value;
  }
}

std::string listing_to_json(const Listing& wheel) {
  nlohmann::json entry;
  entry["file"] = wheel.file;
  entry["sha256"] = wheel.sha256;
  entry["size"] = wheel.size;
  entry["metadata_sha256"] = wheel.metadata_sha256;
  entry["requires_python"] = wheel.requires_python;
  entry["summary"] = wheel.summary;
  entry["stack"] = wheel.stack;
  entry["cards"] = wheel.cards;
  entry["gpu"] = wheel.gpu;
  entry["published"] = wheel.published;
  if (wheel.yanked) {
    entry["yanked"] = *wheel.yanked;
  }
  if (wheel.has_lock) {
    entry["lock"] = true;
  }
  if (const auto& mark = wheel.nightly) {
    entry["nightly"] = {{"recipe", mark->recipe}, {"date", mark->date}, {"inputs", mark->inputs}};
    set_unless_empty(entry["nightly"], "cell", mark->cell);
    set_unless_empty(entry["nightly"], "family", mark->family);
    if (const auto& image = mark->image) {
      entry["nightly"]["image"] = {
          {"repository", image->repository}, {"variant", image->variant}, {"digest", image->digest}};
    }
  }
  set_unless_empty(entry, "torch", wheel.torch);
  set_unless_empty(entry, "torch_index", wheel.torch_index);
  return entry.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

// Of the several wheels of a build, one may be the same for all Pythons, but for the build's own record in it.
bool is_of_sibling_cell(const Listing& wheel, const Listing& known) {
  const auto& one = wheel.nightly;
  const auto& other = known.nightly;
  return one && other && !one->family.empty() && one->family == other->family && one->cell != other->cell;
}

// Takes into a listed wheel what another listing of the same bytes knows. False if that is nothing.
bool learn_from(const Listing& wheel, Listing& known) {
  const auto before = known;
  known.gpu = wheel.is_verified() ? wheel.gpu : known.gpu;
  known.stack = known.stack.empty() ? wheel.stack : known.stack;
  known.has_lock = known.has_lock || wheel.has_lock;
  if (known.nightly && wheel.nightly) {
    auto& mark = *known.nightly;
    mark.inputs = wheel.nightly->inputs;
    if (!wheel.nightly->family.empty()) {  // `publish` knows neither
      mark.cell = wheel.nightly->cell;
      mark.family = wheel.nightly->family;
    }
    mark.image = mark.image ? mark.image : wheel.nightly->image;
  }
  return known != before;
}

// Format 1 could drop no wheel. Its wheels are those of format 2 that have no lock and are no nightlies.
void migrate_format_1(nlohmann::json& stored) { stored["leaving"] = stored["dropped"] = nlohmann::json::array(); }

// Format 2 knew no run. Its wheels are those of format 3 that name no torch, cell or image, and its nightlies lack
// the pages that pin the last of them.
void migrate_format_2(nlohmann::json& stored) {
  stored["nights"] = nlohmann::json::array();
  stored["new_run"] = false;
  for (const auto& entry : stored.at("wheels")) {
    if (entry.contains("nightly")) {
      stored.at("unfinished").push_back(Listing{.file = entry.at("file")}.project());
    }
  }
}

Error damaged_catalog(const std::string& place, const std::string& problem) {
  return {ExitCode::bad_input, "bad-index", fmt::format("{} is damaged: {}", place, problem),
          "restore that file from a backup, or publish to a new location"};
}

}  // namespace

std::string Listing::project() const { return normalize_project_name(file.substr(0, file.find('-'))); }

std::string Listing::version() const {
  const auto start = file.find('-') + 1;
  return file.substr(start, file.find('-', start) - start);
}

bool Listing::is_well_formed() const {
  static const RE2 file_name{R"([[:alnum:]][\w.]*-[\w.+!]+(?:-\d[\w.]*)?(?:-[\w.]+){3}\.whl)"};
  static const RE2 stack_name{R"((?:cu\d+(?:-torch\d+\.\d+)?)?)"};
  static const RE2 torch_line{R"((?:torch==[\w.+]+)? \S*)"};
  static const RE2 image_name{R"([\w.:/\[\]-]+ \d{8} [\w.-]{1,80})"};
  const auto image = nightly ? nightly->image : std::nullopt;
  return RE2::FullMatch(file, file_name) && RE2::FullMatch(stack, stack_name) && is_sha256(sha256) &&
         RE2::FullMatch(torch + " " + torch_index, torch_line) &&
         (!image || (is_digest(image->digest) &&
                     RE2::FullMatch(text::join({image->repository, nightly->date, image->variant}, " "), image_name)));
}

Effect Catalog::add(const Listing& wheel) {
  if (!wheel.is_well_formed()) {
    throw Error{ExitCode::bad_input, "bad-wheel", fmt::format("what the build says of {} is damaged", wheel.file),
                "build it again"};
  }
  if (std::ranges::find(dropped, wheel_identity(wheel.file), wheel_identity) != dropped.end()) {
    throw Error{ExitCode::failed, "already-published",
                fmt::format("{} was published before, and has since been removed", wheel.file),
                "a file name cannot be reused: give this build a new version, or a nightly a later --date"};
  }
  auto& listed = projects[wheel.project()];
  const auto known = std::ranges::find(listed, wheel_identity(wheel.file),
                                       [](const Listing& other) { return wheel_identity(other.file); });
  auto effect = Effect::updated;
  if (known == listed.end()) {
    listed.push_back(wheel);
    effect = Effect::added;
  } else if (known->sha256 != wheel.sha256) {
    if (!is_of_sibling_cell(wheel, *known)) {
      throw already_published(wheel, known->sha256);
    }
    return Effect::unchanged;
  } else if (!learn_from(wheel, *known)) {
    return Effect::unchanged;
  }
  unfinished.insert(wheel.project());
  return effect;
}

void Catalog::drop(const std::set<std::string>& files) {
  if (!files.empty() && leaving.empty() && dropped.size() > most_dropped_names) {
    dropped.erase(dropped.begin(), dropped.end() - most_dropped_names);
  }
  for (auto& [project, wheels] : projects) {
    for (const auto& wheel : wheels) {
      if (files.contains(wheel.file)) {
        leaving.push_back(wheel);
        dropped.push_back(wheel.file);
        unfinished.insert(project);
      }
    }
    std::erase_if(wheels, [&](const Listing& wheel) { return files.contains(wheel.file); });
  }
}

std::vector<Listing> Catalog::set_yanked(const std::string& selector, const std::optional<std::string>& reason) {
  std::vector<Listing> selected;
  for (auto& [project, wheels] : projects) {
    for (auto& wheel : wheels) {
      if (!is_selected(wheel, selector)) {
        continue;
      }
      if (std::exchange(wheel.yanked, reason) != reason) {
        unfinished.insert(project);
      }
      selected.push_back(wheel);
    }
  }
  if (selected.empty()) {
    throw Error{ExitCode::failed, "not-published", fmt::format("the index has no {}", selector),
                "give a wheel's file name or PROJECT==VERSION, as the index's front page shows them"};
  }
  return selected;
}

Catalog parse_catalog(const std::string& content, const std::string& place) try {
  auto stored = nlohmann::json::parse(content);
  const int format = stored.at("format");
  if (format < 1 || format > catalog_format) {
    throw Error{ExitCode::bad_input, "bad-index",
                fmt::format("{} has format {}, and this cuimg reads up to format {}", place, format, catalog_format),
                "publish with a newer cuimg"};
  }
  if (format == 1) {
    migrate_format_1(stored);
  }
  if (format <= 2) {
    migrate_format_2(stored);
  }
  const auto read_listing = [&](const nlohmann::json& entry) {
    auto wheel = listing_from_json(entry);
    if (!wheel.is_well_formed()) {
      throw damaged_catalog(place, fmt::format("the entry for '{}' has a bad name, hash, stack or image", wheel.file));
    }
    return wheel;
  };
  Catalog catalog;
  for (const auto& entry : stored.at("wheels")) {
    auto wheel = read_listing(entry);
    catalog.projects[wheel.project()].push_back(std::move(wheel));
  }
  for (const auto& entry : stored.at("leaving")) {
    catalog.leaving.push_back(read_listing(entry));
  }
  stored.at("dropped").get_to(catalog.dropped);
  stored.at("nights").get_to(catalog.nights);
  stored.at("new_run").get_to(catalog.has_new_run);
  stored.at("unfinished").get_to(catalog.unfinished);
  std::erase_if(catalog.unfinished, [&](const auto& project) { return !catalog.projects.contains(project); });
  return catalog;
} catch (const nlohmann::json::exception& error) {
  throw damaged_catalog(place, error.what());
}

std::string to_string(const Catalog& catalog) {
  std::vector<std::string> lines;  // a wheel a line, so that an index kept in git has short diffs
  for (const auto& [project, wheels] : catalog.projects) {
    std::ranges::transform(wheels, std::back_inserter(lines), listing_to_json);
  }
  std::vector<std::string> leaving;
  std::ranges::transform(catalog.leaving, std::back_inserter(leaving), listing_to_json);
  std::string nights;
  for (const auto& night : catalog.nights) {
    nights += (nights.empty() ? "\n" : ",\n") + nlohmann::json(night).dump();
  }
  return fmt::format(
      "{{\"format\":{},\"unfinished\":{},\"wheels\":[\n{}\n],\"leaving\":[{}],\n\"dropped\":{},\n"
      "\"new_run\":{},\"nights\":[{}]}}\n",
      catalog_format, nlohmann::json(catalog.unfinished).dump(), text::join(lines, ",\n"), text::join(leaving, ","),
      nlohmann::json(catalog.dropped).dump(0), catalog.has_new_run, nights);
}

std::string to_string(Effect effect) {
  return effect == Effect::added ? "added" : effect == Effect::updated ? "updated" : "unchanged";
}

Error already_published(const Listing& wheel, const std::string& published_sha256) {
  return {ExitCode::failed,
          {.id = "already-published",
           .message = fmt::format("{} is already published, with different content", wheel.file),
           .fix = "a published file never changes: give this build a new version, or a local one such as 1.0+cu130",
           .evidence = {"there " + published_sha256, "here  " + wheel.sha256}}};
}

}  // namespace cuimg
