#include "release/cluster/annotate.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "foundation/process/process.hpp"
#include "foundation/report/json.hpp"
#include "foundation/text/text.hpp"
#include "release/cluster/cluster_nightly.hpp"

namespace cuimg {
namespace {

constexpr std::size_t most_findings_in_summary = 50;  // GitHub drops a summary of more than 1 MiB

std::string percent_encoded(std::string value, std::string_view special) {
  for (const char character : special) {
    value = text::replace_all(std::move(value), std::string{character}, fmt::format("%{:02X}", character));
  }
  return value;
}

std::string markdown_text(std::string value) {
  RE2::GlobalReplace(&value, "[[:punct:]]", R"(\\\0)");
  RE2::GlobalReplace(&value, "[\r\n]+", " ");
  return value;
}

std::string markdown_row(const std::vector<std::string>& values) {
  std::string row = "|";
  for (const auto& value : values) {
    row += fmt::format(" {} |", markdown_text(value));
  }
  return row + '\n';
}

std::string title_of(const Finding& finding) {
  return finding.cell.empty() ? finding.id : fmt::format("{} in {}", finding.id, finding.cell);
}

std::string annotation_of(const Finding& finding) {
  const auto property = [](const std::string& value) { return percent_encoded(value, "%\r\n:,"); };
  auto properties = "title=" + property(title_of(finding));
  if (!finding.file.empty()) {
    properties += ",file=" + property(finding.file);
  }
  if (finding.line > 0) {
    properties += fmt::format(",line={}", finding.line);
  }
  auto lines = finding.evidence;
  lines.insert(lines.begin(), finding.message);
  if (!finding.fix.empty()) {
    lines.push_back("fix: " + finding.fix);
  }
  return fmt::format("::{} {}::{}\n", finding.severity == Severity::note ? "notice" : to_string(finding.severity),
                     properties, percent_encoded(text::join(lines, "\n"), "%\r\n"));
}

std::string summary_table(const std::vector<std::string>& heads, const std::string& rows) {
  return rows.empty() ? ""
                      : fmt::format("\n{}|{}|\n{}", markdown_row(heads),
                                    text::join(std::vector<std::string>(heads.size(), "---"), "|"), rows);
}

std::string summary_of(const ReportData& report) {
  std::string cells;
  for (const auto& cell : report.results.matrix_cells.value_or(std::vector<result::MatrixCell>{})) {
    cells += markdown_row({cell.name, "", cell.status});
  }
  for (const auto& cell : report.results.nightly_cells.value_or(std::vector<result::NightlyCell>{})) {
    cells += markdown_row({cell.name, cell.cell, cell.state});
  }
  for (const auto& cell : report.results.smoke_cells.value_or(std::vector<result::SmokeCell>{})) {
    cells += markdown_row({cell.folder, "", cell.smoke.gpu});
  }
  std::string wheels;
  for (const auto& wheel : report.results.wheels.value_or(std::vector<result::Wheel>{})) {
    wheels += markdown_row({fs::path{wheel.path}.filename(), wheel.gpu});
  }
  std::string findings;
  for (std::size_t index = 0; index < std::min(report.findings.size(), most_findings_in_summary); ++index) {
    const auto& finding = report.findings[index];
    findings += markdown_row({to_string(finding.severity), title_of(finding), finding.message, finding.fix});
  }
  return fmt::format("### cuimg: {}\n{}{}{}", report.ok == true ? "done" : "failed",
                     summary_table({"name", "cell", "state"}, cells), summary_table({"wheel", "smoke test"}, wheels),
                     summary_table({"severity", "finding", "message", "fix"}, findings));
}

std::string outputs_of(const result::All& plan) {
  auto matrix = nlohmann::ordered_json::array();
  for (const auto& [recipe, cell, folder] : cells_with_work(plan)) {
    matrix.push_back({{"number", matrix.size()}, {"recipe", recipe}, {"cell", cell}, {"folder", folder}});
  }
  const std::string planned = plan.nightly_cells && !plan.nightly_cells->empty() ? "planned=true\n" : "";
  return planned + (matrix.empty() ? "" : "cells=" + matrix.dump() + '\n');
}

void append_to_named_file(const std::string& variable, const std::string& content) {
  if (const auto file = env_var(variable); file && !(std::ofstream{*file, std::ios::app} << content << std::flush)) {
    throw_file_error("write", *file);
  }
}

}  // namespace

Annotated annotate(const std::string& report_json) {
  const auto report = parse_report(report_json);
  if (!report || !report->ok.has_value()) {
    throw Error{ExitCode::bad_input, "file-error", "this is not a cuimg report",
                "pass a report.json, or the --json output of a command"};
  }
  Annotated annotated{.summary = summary_of(*report), .outputs = outputs_of(report->results)};
  for (const auto& finding : report->findings) {
    annotated.commands += annotation_of(finding);
  }
  return annotated;
}

void hand_to_runner(const Annotated& annotated) {
  append_to_named_file("GITHUB_STEP_SUMMARY", annotated.summary);
  append_to_named_file("GITHUB_OUTPUT", annotated.outputs);
}

}  // namespace cuimg
