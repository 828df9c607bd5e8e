#include "container/backend/stage_images.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <set>

#include "foundation/files/sha256.hpp"
#include "foundation/files/trim.hpp"
#include "foundation/text/text.hpp"

namespace cuimg {
namespace {

// It holds ENGINE/HASH, a file with the image's name, and on a second line its size.
constexpr auto stage_notes = "stages";

std::set<fs::path> notes_in(const fs::path& folder) {
  std::error_code none;
  std::set<fs::path> notes{fs::recursive_directory_iterator{folder, none}, {}};
  std::erase_if(notes, [](const fs::path& path) { return !is_sha256(path.filename().native()); });
  return notes;
}

std::string image_of(const fs::path& note) { return text::split(read_file(note), "\n").at(0); }

bool is_gone(const Outcome& removal) {
  return removal.status == 0 || RE2::PartialMatch(removal.err, "image not known|No such image");
}

}  // namespace

void note_stage_image(const Engine& engine, const std::string& image, std::uint64_t size) {
  replace_file(engine.home() / stage_notes / engine.name() / sha256(image), fmt::format("{}\n{}\n", image, size));
}

void trim_stage_images(const Engine& engine, std::uint64_t limit) {
  std::vector<CacheEntry> entries;
  for (const auto& note : notes_in(engine.home() / stage_notes / engine.name())) {
    auto& entry = entries.emplace_back(CacheEntry{note, time_of_change(note)});
    RE2::PartialMatch(read_file(note), R"(\n(\d+))", &entry.size);
  }
  for (const auto& note : beyond_limit(entries, limit)) {
    if (is_gone(run(engine.command({"rmi", image_of(note)})))) {
      fs::remove(note);
    }
  }
}

void prune_stage_images(const fs::path& home, Report& report) {
  std::vector<std::string> removed;
  for (const auto& note : notes_in(home / stage_notes)) {
    const auto engine = Engine::untried(note.parent_path().filename(), home);
    const auto image = image_of(note);
    const auto outcome = run(engine.command({"rmi", image}));
    if (outcome.status == 0) {
      removed.push_back(image);
      report.say("removed " + image);
    } else if (!is_gone(outcome)) {
      report.add({.id = "engine-failed",
                  .severity = Severity::warning,
                  .message = fmt::format("{} did not remove {}", engine.name(), image),
                  .fix = "start the engine, or remove the container that uses the image, and prune again",
                  .evidence = last_lines(outcome.err)});
      continue;
    }
    fs::remove(note);
  }
  report.results.removed_images = removed;
}

}  // namespace cuimg
