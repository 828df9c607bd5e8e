#pragma once

#include <optional>
#include <string>

#include "foundation/files/files.hpp"
#include "foundation/report/finding.hpp"
#include "recipe/recipe.hpp"
#include "release/publish/catalog.hpp"

namespace cuimg {

enum class NightState { planned, built, published, unchanged, impossible, failed, shared };

[[nodiscard]] std::string to_string(NightState state);

// How far a cell has come.
struct NightRecord {
  NightState state = NightState::planned;
  std::string date;
  std::string inputs;         // a hash of what decides the wheel
  std::string tests;          // a hash of what the smoke bundle is to try
  std::string wheel;          // once it is built: its hash
  std::string image_variant;  // once its image is pushed
  std::string image_digest;
  Finding cause;  // once it has failed, or shares another's wheel
};

// What a plan drew the cells of `torch: newest N` from, so that later phases find the same cells with no network.
struct PlannedTorch {
  std::string recipe;  // its name
  std::int64_t time = 0;
  TorchBuilds builds;
};

// Of the last plan in the folders below `output`; else offline_torch_builds().
[[nodiscard]] TorchSource planned_torch_builds(const fs::path& output);

// A cell's folder. It is all that passes from one phase to the next, and from a run that was cut to the one after it.
// The record is replaced whole, and only after the files that it speaks of.
class NightFolder {
public:
  // With `dry_run` changes are made in memory only. Throws `bad-nightly-folder` if the folder holds files and no
  // record, or a damaged one.
  NightFolder(fs::path path, bool dry_run);

  [[nodiscard]] const fs::path& path() const { return m_path; }
  [[nodiscard]] fs::path lock_file() const;
  [[nodiscard]] const std::optional<NightRecord>& record() const { return m_record; }
  [[nodiscard]] bool is(NightState state) const { return m_record && m_record->state == state; }
  [[nodiscard]] bool is_under_way() const { return is(NightState::planned) || is(NightState::built); }

  // What the GPU run says of the built wheel.
  [[nodiscard]] std::string verdict() const;

  // Throws `file-exists` if a plan or a build would replace a file of someone else.
  void require_replaceable() const;

  // Deletes cuimg's files, and makes the folder that of a new plan.
  void start_anew(const NightRecord& planned, const std::string& lock);

  // The names of the wheels, once they are built.
  [[nodiscard]] std::vector<std::string> wheel_names() const;

  void note_torch_builds(const Recipe& recipe);
  void mark(NightState state);
  void mark_unchanged(const std::string& inputs);
  void mark_built(const std::string& wheel_sha256, const NightlyImage& image);
  void mark_shared(const Finding& cause);
  void mark_failed(const Finding& cause);

private:
  void save(NightRecord record);

  fs::path m_path;
  bool m_dry_run;
  std::optional<NightRecord> m_record;
  PlannedTorch m_torch;
};

}  // namespace cuimg
