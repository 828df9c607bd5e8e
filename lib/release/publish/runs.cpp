#include "release/publish/runs.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <tuple>

#include "foundation/files/files.hpp"
#include "foundation/text/redact.hpp"

namespace cuimg {
namespace {

constexpr std::size_t longest_shown_line = 600;
constexpr std::size_t most_shown_lines = 12;

// Through JSON and back, so that it equals what a later run reads, whatever bytes a compiler has printed.
std::string fit_to_show(const std::string& line) {
  const nlohmann::json cut = text::redacted(line).substr(0, longest_shown_line);
  return nlohmann::json::parse(cut.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

Finding fit_to_show(const Finding& cause) {
  const fs::path file{cause.file};
  Finding shown{.id = fit_to_show(cause.id),
                .message = fit_to_show(cause.message),
                .fix = fit_to_show(cause.fix),
                .file = fit_to_show((file.is_absolute() ? file.filename() : file).string()),
                .line = cause.line};
  for (std::size_t number = 0; number < std::min(cause.evidence.size(), most_shown_lines); ++number) {
    shown.evidence.push_back(fit_to_show(cause.evidence[number]));
  }
  return shown;
}

void lay_over(Night& night, const Night& run) {
  night.keep = run.keep;
  for (const auto& [cell, state, cause] : run.cells) {
    const auto known = std::ranges::find(night.cells, cell, &CellOutcome::cell);
    if (known == night.cells.end()) {
      night.cells.push_back({cell, state, fit_to_show(cause)});
    } else if (known->state != "published" || state != "unchanged") {
      *known = {cell, state, fit_to_show(cause)};
    }
  }
}

}  // namespace

bool add_run(Nights& nights, const Night& run) {
  const auto before = nights;
  const auto place_of = [](const Night& night) { return std::tie(night.recipe, night.date); };
  auto place = std::ranges::lower_bound(nights, place_of(run), {}, place_of);
  if (place == nights.end() || place_of(*place) != place_of(run)) {
    place = nights.insert(place, {run.recipe, run.date});
  }
  lay_over(*place, run);
  const auto count = static_cast<std::size_t>(std::ranges::count(nights, run.recipe, &Night::recipe));
  if (count > most_nights) {
    nights.erase(std::ranges::find(nights, run.recipe, &Night::recipe));
  }
  return nights != before;
}

void to_json(nlohmann::json& json, const Night& night) {
  json = {{"recipe", night.recipe}, {"date", night.date}, {"keep", night.keep}, {"cells", nlohmann::json::array()}};
  for (const auto& [cell, state, cause] : night.cells) {
    auto& entry = json["cells"].emplace_back(nlohmann::json{{"cell", cell}, {"state", state}});
    if (!cause.id.empty()) {
      entry["cause"] = {{"id", cause.id},     {"message", cause.message}, {"fix", cause.fix},
                        {"file", cause.file}, {"line", cause.line},       {"evidence", cause.evidence}};
    }
  }
}

void from_json(const nlohmann::json& json, Night& night) {
  night = {json.at("recipe"), json.at("date"), json.at("keep")};
  for (const auto& entry : json.at("cells")) {
    auto& outcome = night.cells.emplace_back(CellOutcome{entry.at("cell"), entry.at("state")});
    if (const auto cause = entry.find("cause"); cause != entry.end()) {
      outcome.cause = {.id = cause->at("id"),
                       .message = cause->at("message"),
                       .fix = cause->at("fix"),
                       .file = cause->at("file"),
                       .line = cause->at("line"),
                       .evidence = cause->at("evidence")};
    }
  }
}

}  // namespace cuimg
