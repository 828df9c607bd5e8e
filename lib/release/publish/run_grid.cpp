#include "release/publish/run_grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "foundation/files/sha256.hpp"
#include "foundation/text/text.hpp"
#include "release/publish/html.hpp"

namespace cuimg {
namespace {

std::string anchor_of(const Finding& cause) { return sha256(to_string(cause)).substr(0, 12); }

std::string shown_date(const std::string& date) {
  return as_html(date.size() == 8 ? fmt::format("{:.4}-{:.2}-{}", date, date.substr(4), date.substr(6)) : date);
}

std::string grid_entry(const CellOutcome& outcome) {
  const auto state = as_html(outcome.state);
  if (outcome.cause.id.empty()) {
    return fmt::format(R"(<td class="{0}">{0})", state);
  }
  return fmt::format(R"(<td class="{0}"><a href="{1}#{2}" title="{3}">{0}</a>)", state, causes_key,
                     anchor_of(outcome.cause), as_html(outcome.cause.message));
}

std::string rule_of_expiry(std::size_t keep) {
  return keep == 0 ? "No nightly expires."
                   : fmt::format(
                         "A nightly expires when {0} later one{1} been published for its variant, or the "
                         "recipe has published on {0} later date{2}. Each variant keeps its last, and the one "
                         "that its latest image holds.",
                         keep, keep == 1 ? " has" : "s have", keep == 1 ? "" : "s");
}

// The latest night stands first, and so do its cells.
std::string grid_of(std::span<const Night> nights) {
  std::string head;
  std::vector<std::string> cells;
  std::map<std::string, std::vector<std::string>> rows;
  for (std::size_t column = 0; column < nights.size(); ++column) {
    const auto& night = nights[nights.size() - 1 - column];
    head += "<th>" + shown_date(night.date);
    for (const auto& outcome : night.cells) {
      const auto [row, is_new] = rows.try_emplace(outcome.cell, nights.size(), "<td>");
      row->second[column] = grid_entry(outcome);
      if (is_new) {
        cells.push_back(outcome.cell);
      }
    }
  }
  const auto& last = nights.back();
  auto html =
      fmt::format("<h2>Last runs of {}</h2>\n<table class=\"runs\">\n<tr><th>cell{}\n", as_html(last.recipe), head);
  for (const auto& cell : cells) {
    html += fmt::format("<tr><th>{}{}\n", as_html(cell.empty() ? last.recipe : cell), text::join(rows[cell], ""));
  }
  return fmt::format("{}</table>\n<p>{}</p>\n", html, rule_of_expiry(last.keep));
}

std::string explanation(const Finding& cause) {
  const auto line = cause.line > 0 ? fmt::format(":{}", cause.line) : "";
  const auto place = cause.file.empty() ? "" : fmt::format("<code>{}{}</code>: ", as_html(cause.file), line);
  auto html = fmt::format("<section id=\"{}\">\n<h2>{}</h2>\n<p>{}{}</p>\n", anchor_of(cause), as_html(cause.id), place,
                          as_html(cause.message));
  html += cause.evidence.empty() ? "" : fmt::format("<pre>{}</pre>\n", as_html(text::join(cause.evidence, "\n")));
  html += cause.fix.empty() ? "" : fmt::format("<p>Fix: {}</p>\n", as_html(cause.fix));
  return html + "</section>\n";
}

}  // namespace

std::string run_grids(const Nights& nights) {
  std::string html;
  for (auto first = nights.begin(); first != nights.end();) {
    const auto end =
        std::find_if(first, nights.end(), [&](const Night& other) { return other.recipe != first->recipe; });
    html += grid_of({first, end});
    first = end;
  }
  return html;
}

std::string causes_page(const Nights& nights) {
  std::set<std::string> shown;
  std::string html;
  for (auto night = nights.rbegin(); night != nights.rend(); ++night) {
    for (const auto& outcome : night->cells) {
      if (!outcome.cause.id.empty() && shown.insert(anchor_of(outcome.cause)).second) {
        html += explanation(outcome.cause);
      }
    }
  }
  return readers_page("Why a cell was not published", html);
}

}  // namespace cuimg
