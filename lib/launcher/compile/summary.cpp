#include "launcher/compile/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "foundation/text/text.hpp"

namespace cuimg {
namespace {

using Json = nlohmann::ordered_json;
using Events = std::vector<Json>;

constexpr std::size_t longest_list = 5;

std::map<std::string, Events> by_kind(const std::string& events_text) {
  std::map<std::string, Events> kinds;
  for (const auto& line : text::split(events_text, "\n")) {
    if (auto event = Json::parse(line, nullptr, false); event.is_object()) {
      auto& kind = kinds[event.value("event", "")];
      kind.push_back(std::move(event));
    }
  }
  return kinds;
}

std::int64_t number(const Json& event, const char* key) { return event.value(key, std::int64_t{0}); }

double seconds(std::int64_t microseconds) { return std::round(static_cast<double>(microseconds) / 1000) / 1000; }

Events where(Events events, const char* key, const Json& value) {
  std::erase_if(events, [&](const Json& event) { return event.value(key, Json{}) != value; });
  return events;
}

std::vector<result::Compile::File> top_files(Events files, const char* key) {
  std::ranges::stable_sort(files, std::greater{}, [&](const Json& file) { return number(file, key); });
  files.resize(std::min(files.size(), longest_list));
  std::vector<result::Compile::File> list;
  for (const auto& file : files) {
    list.push_back({file.value("file", ""), seconds(number(file, "busy")), number(file, "memory")});
  }
  return list;
}

// Back from the last step to end, each time to the step that ended last before it began: the one that it waited for,
// for its input or for its place.
std::vector<result::Compile::Step> critical_path(Events steps) {
  std::ranges::sort(steps, std::greater{}, [](const Json& step) { return number(step, "time"); });
  std::vector<result::Compile::Step> path;
  auto before = std::numeric_limits<std::int64_t>::max();
  for (const auto& step : steps) {
    if (number(step, "time") <= before) {
      before = number(step, "begin");
      path.push_back({step.value("file", ""), step.value("step", ""), seconds(number(step, "time") - before)});
    }
  }
  std::ranges::reverse(path);
  return path;
}

std::map<std::string, result::Strings> files_by(const Events& events, const char* key) {
  std::map<std::string, result::Strings> files;
  for (const auto& event : events) {
    files[event.value(key, "")].push_back(event.value("file", ""));
  }
  return files;
}

// The runs of a tool for all archs count together.
std::map<std::string, std::map<std::string, double>> seconds_by_file(const Events& steps) {
  std::map<std::string, std::map<std::string, double>> files;
  std::map<std::pair<std::string, std::string>, std::int64_t> sums;  // not rounded
  for (const auto& step : steps) {
    const auto name = step.value("step", "");
    const auto file = step.value("file", "");
    const auto program = name.substr(0, name.find(' '));
    files[file][program] = seconds(sums[{file, program}] += number(step, "time") - number(step, "begin"));
  }
  return files;
}

// The distinct values of a field that is a string or a list of them.
std::vector<std::string> distinct(const Events& events, const char* key) {
  std::set<std::string> found;
  for (const auto& event : events) {
    for (const auto& value : event.value(key, Json::array())) {
      found.insert(value.get<std::string>());
    }
  }
  return {found.begin(), found.end()};
}

void add_note(Findings& notes, const Events& events, Finding note) {
  if (!events.empty()) {
    note.severity = Severity::note;
    note.evidence = distinct(events, "file");
    note.evidence.resize(std::min(note.evidence.size(), longest_list));
    notes.push_back(std::move(note));
  }
}

Findings notes_on(const Events& replaced, const Events& retries) {
  Findings notes;
  const auto archs = where(replaced, "what", "archs");
  add_note(notes, archs,
           {.id = "hard-coded-archs",
            .message = fmt::format("the project asks for the GPU targets {}; the recipe's were compiled in their place",
                                   text::join(distinct(archs, "words"), ", ")),
            .fix = "if the wheel should have the project's targets too, add them to `archs`"});
  const auto flags = where(replaced, "what", "cpu-flags");
  add_note(notes, flags,
           {.id = "native-cpu-flags",
            .message = fmt::format("{} would tie the wheel to the builder's CPU; a portable target was used",
                                   text::join(distinct(flags, "words"), " and ")),
            .fix = "on x86-64 that target needs AVX2; for older or newer CPUs, name an -march in the project's flags"});
  const auto compilers = where(replaced, "what", "host-compiler");
  add_note(notes, compilers,
           {.id = "hard-coded-compiler",
            .message = fmt::format(
                "the project gives nvcc the host compiler {}, which the base lacks; nvcc's default was used",
                text::join(distinct(compilers, "words"), " and ")),
            .fix = "if it must be that one, add it to `packages.system`"});
  add_note(notes, retries,
           {.id = "retried-for-memory",
            .message = fmt::format("compile steps that ran short of memory and were run again: {}", retries.size()),
            .fix = "none is needed: the next build plans for the peaks that this one measured"});
  return notes;
}

// The stopped steps of calls that went on to succeed.
Events retries_in(const Events& steps, const Events& files) {
  std::set<std::int64_t> failed;
  for (const auto& file : files) {
    if (number(file, "status") != 0) {
      failed.insert(number(file, "call"));
    }
  }
  auto retries = where(steps, "stopped", true);
  std::erase_if(retries, [&](const Json& step) { return failed.contains(number(step, "call")); });
  return retries;
}

}  // namespace

CompileSummary summarize_compile(const std::string& events_text) {
  auto events = by_kind(events_text);
  const auto& files = events["done"];
  const auto& steps = events["step"];
  const auto misses = where(files, "cached", false);
  const auto retries = retries_in(steps, files);
  auto doubted = files_by(events["shortcut"], "doubt");
  doubted.erase("");
  std::int64_t peak = 0;
  std::int64_t busy = 0;
  for (const auto& step : steps) {
    peak = std::max(peak, number(step, "memory_of_all"));
    busy += number(step, "time") - number(step, "begin");
  }
  return {.cache = {files.size() - misses.size(), misses.size(), events["cached-step"].size()},
          .compile = {.files = files.size(),
                      .passed_through = events["passed-through"].size(),
                      .retries = retries.size(),
                      .seconds = seconds(busy),
                      .peak_memory = peak,
                      .slowest = top_files(misses, "busy"),
                      .largest = top_files(misses, "memory"),
                      .critical_path = critical_path(steps),
                      .missed = files_by(misses, "miss"),
                      .shortened = where(events["shortcut"], "doubt", "").size(),
                      .doubted = doubted,
                      .seconds_of = seconds_by_file(steps)},
          .notes = notes_on(events["replaced"], retries)};
}

std::set<std::string> made_digests(const std::string& events_text) {
  const auto made = by_kind(events_text)["made"];
  std::set<std::string> digests;
  for (const auto* key : {"outputs", "fatbins"}) {
    std::ranges::move(distinct(made, key), std::inserter(digests, digests.end()));
  }
  return digests;
}

std::set<std::string> used_keys(const std::string& events_text) {
  std::set<std::string> keys;
  auto kinds = by_kind(events_text);
  for (const auto& event : kinds["used"]) {
    keys.insert(event.value("key", ""));
  }
  return keys;
}

std::string to_trace(const std::string& events_text) {
  auto steps = by_kind(events_text)["step"];
  std::ranges::stable_sort(steps, {}, [](const Json& step) { return number(step, "begin"); });
  auto slices = Json::array();
  std::vector<std::int64_t> busy_until;  // by row
  for (const auto& step : steps) {
    const auto begin = number(step, "begin");
    auto row = std::ranges::find_if(busy_until, [&](auto end) { return end <= begin; });
    row = row == busy_until.end() ? busy_until.emplace(row) : row;
    *row = number(step, "time");
    slices.push_back({{"name", fmt::format("{} ({})", step.value("file", ""), step.value("step", ""))},
                      {"ph", "X"},
                      {"ts", begin - number(steps.front(), "begin")},
                      {"dur", *row - begin},
                      {"pid", 1},
                      {"tid", row - busy_until.begin() + 1},
                      {"args", {{"memory", number(step, "memory")}, {"stopped", step.value("stopped", false)}}}});
  }
  return Json{{"traceEvents", slices}}.dump() + '\n';
}

}  // namespace cuimg
