#pragma once

#include <string>
#include <vector>

#include "build/build.hpp"
#include "build/matrix/cells.hpp"
#include "release/publish/publish.hpp"

namespace cuimg {

enum class Phase { all, plan, build, smoke, publish };

struct NightlyOptions {
  std::vector<std::string> recipes;
  CellChoice cells;
  Phase phase = Phase::all;
  std::string date;        // YYYYMMDD
  std::size_t keep = 0;    // 0 keeps every nightly
  std::string images;      // oci://REGISTRY/PATH; empty for none
  PublishOptions publish;  // with `dry_run`, nothing is done but planning, and no plan is written
  HostOptions host;        // `output` is the folder above the cells'
  Sharing sharing;

  [[nodiscard]] bool does(Phase step) const {
    return publish.dry_run ? step == Phase::plan : phase == Phase::all || phase == step;
  }
};

// These read the flags' texts, and throw `bad-usage`. Empty gives all phases, today in UTC, and 0.
[[nodiscard]] Phase parse_phase(const std::string& text);
[[nodiscard]] std::string parse_nightly_date(const std::string& text);
[[nodiscard]] std::size_t parse_keep(const std::string& text);

// Throws `bad-usage` for options that do not go together, before any work is done.
void check_nightly_options(const NightlyOptions& options);

}  // namespace cuimg
