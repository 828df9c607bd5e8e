#include "release/nightly/folder.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <nlohmann/json.hpp>

#include "build/build.hpp"
#include "foundation/files/output_folder.hpp"
#include "foundation/text/redact.hpp"
#include "release/publish/built.hpp"
#include "release/publish/last_wheels.hpp"
#include "wheel/smoke/result.hpp"

namespace cuimg {
namespace {

constexpr auto record_name = "nightly.json";
constexpr int record_format = 1;
constexpr std::uint64_t largest_record = 1 << 20;
constexpr std::array<std::string_view, 7> state_names{"planned",    "built",  "published", "unchanged",
                                                      "impossible", "failed", "shared"};

Error bad_folder(const fs::path& folder, const std::string& problem) {
  return {ExitCode::bad_input, "bad-nightly-folder", fmt::format("{} {}", folder.string(), problem),
          "remove that folder, or name another with -o"};
}

PlannedTorch read_torch(const nlohmann::json& stored, const fs::path& folder) {
  PlannedTorch torch{stored.at("recipe"), stored.at("time")};
  for (const std::string line : stored.at("builds")) {
    if (!RE2::FullMatch(line, torch_build_pattern)) {
      throw bad_folder(folder, fmt::format("has a damaged {}", record_name));
    }
    torch.builds.push_back(parse_torch_build(line));
  }
  return torch;
}

NightRecord read_record(const fs::path& folder, PlannedTorch& torch) try {
  const auto stored = nlohmann::json::parse(read_file(folder / record_name, largest_record));
  const auto* state = std::ranges::find(state_names, stored.at("state").get<std::string>());
  if (stored.at("format") != record_format || state == state_names.end()) {
    throw bad_folder(folder, "was written by a newer cuimg");
  }
  if (stored.contains("torch")) {
    torch = read_torch(stored["torch"], folder);
  }
  const auto& cause = stored.at("cause");
  return {.state = static_cast<NightState>(state - state_names.begin()),
          .date = stored.at("date"),
          .inputs = stored.at("inputs"),
          .tests = stored.at("tests"),
          .wheel = stored.at("wheel"),
          .image_variant = stored.value("image_variant", ""),
          .image_digest = stored.value("image_digest", ""),
          .cause = {.id = cause.at("id"),
                    .message = cause.at("message"),
                    .fix = cause.at("fix"),
                    .file = cause.value("file", ""),
                    .line = cause.value("line", 0),
                    .evidence = cause.value("evidence", std::vector<std::string>{})}};
} catch (const nlohmann::json::exception& error) {
  throw bad_folder(folder, fmt::format("has a damaged {}: {}", record_name, error.what()));
}

// A run that was killed while it wrote the first record leaves the manifest, or a staged file.
bool is_unused(const fs::path& folder) {
  return !fs::exists(folder) || std::ranges::all_of(fs::directory_iterator{folder}, [](const auto& entry) {
    return entry.path().filename() == manifest_name || entry.path().filename().string().starts_with(".cuimg-");
  });
}

}  // namespace

std::string to_string(NightState state) { return std::string{state_names.at(static_cast<std::size_t>(state))}; }

TorchSource planned_torch_builds(const fs::path& output) {
  return [output](const Recipe& shared, std::size_t count) {
    PlannedTorch last;
    std::error_code missing;
    for (const auto& entry : fs::directory_iterator{output, missing}) {
      PlannedTorch torch;
      try {
        read_record(entry.path(), torch);
      } catch (const Error&) {  // it is no cell's folder, or its own cell will say what is wrong
        continue;
      }
      if (torch.recipe == shared.name && torch.time > last.time) {
        last = std::move(torch);
      }
    }
    return last.builds.empty() ? offline_torch_builds(shared, count) : last.builds;
  };
}

NightFolder::NightFolder(fs::path path, bool dry_run) : m_path{std::move(path)}, m_dry_run{dry_run} {
  if (fs::exists(m_path / record_name)) {
    m_record = read_record(m_path, m_torch);
  } else if (!is_unused(m_path)) {
    throw bad_folder(m_path, fmt::format("is not empty and has no {}, so it is not a nightly's folder", record_name));
  }
}

void NightFolder::require_replaceable() const {
  const OutputFolder output{m_path};
  output.require_replaceable(build_outputs);
  output.require_replaceable({record_name});
}

fs::path NightFolder::lock_file() const { return m_path / wheel_lock_name; }

std::string NightFolder::verdict() const { return smoke_verdict(m_path, m_record.value().wheel); }

void NightFolder::start_anew(const NightRecord& planned, const std::string& lock) {
  mark_failed({.id = "not-planned", .message = "the plan phase was interrupted", .fix = "run the plan phase again"});
  if (!m_dry_run) {
    OutputFolder output{m_path};
    output.clear(record_name);
    output.write(wheel_lock_name, lock);
  }
  save(planned);
}

std::vector<std::string> NightFolder::wheel_names() const {
  std::vector<std::string> names;
  if (is(NightState::built) || is(NightState::published)) {
    std::ranges::transform(wheels_of_last_build(m_path).last, std::back_inserter(names), &fs::path::filename);
  }
  return names;
}

void NightFolder::note_torch_builds(const Recipe& recipe) {
  if (recipe.torch_builds.empty()) {
    return;
  }
  m_torch = {recipe.name, std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds{1},
             recipe.torch_builds};
  if (m_record) {
    save(*m_record);
  }
}

void NightFolder::mark(NightState state) {
  auto record = m_record.value_or(NightRecord{});
  record.state = state;
  record.cause = {};
  save(std::move(record));
}

void NightFolder::mark_unchanged(const std::string& inputs) {
  m_record = m_record.value_or(NightRecord{});
  m_record->inputs = inputs;
  mark(NightState::unchanged);
}

void NightFolder::mark_built(const std::string& wheel_sha256, const NightlyImage& image) {
  auto& record = m_record.value();
  record.wheel = wheel_sha256;
  record.image_variant = image.variant;
  record.image_digest = image.digest;
  mark(NightState::built);
}

void NightFolder::mark_shared(const Finding& cause) { save({.state = NightState::shared, .cause = cause}); }

void NightFolder::mark_failed(const Finding& cause) { save({.state = NightState::failed, .cause = cause}); }

void NightFolder::save(NightRecord record) {
  const auto& cause = record.cause;
  nlohmann::ordered_json stored{{"format", record_format},
                                {"state", to_string(record.state)},
                                {"date", record.date},
                                {"inputs", record.inputs},
                                {"tests", record.tests},
                                {"wheel", record.wheel},
                                {"image_variant", record.image_variant},
                                {"image_digest", record.image_digest},
                                {"cause",
                                 {{"id", cause.id},
                                  {"message", cause.message},
                                  {"fix", cause.fix},
                                  {"file", cause.file},
                                  {"line", cause.line},
                                  {"evidence", cause.evidence}}}};
  if (!m_torch.builds.empty()) {
    stored["torch"] = {{"recipe", m_torch.recipe}, {"time", m_torch.time}};
    for (const auto& build : m_torch.builds) {
      stored["torch"]["builds"].push_back(to_string(build));
    }
  }
  if (!m_dry_run) {
    const auto content = stored.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
    OutputFolder{m_path}.write(record_name, text::without_credentials(content) + "\n");
  }
  m_record = std::move(record);
}

}  // namespace cuimg
