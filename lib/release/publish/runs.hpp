#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "foundation/report/finding.hpp"

// What an index remembers of the last nightly runs, for its front page.
namespace cuimg {

struct CellOutcome {
  std::string cell;
  std::string state;  // published, unchanged, shared, waiting, impossible or failed
  Finding cause;      // with no id if there is nothing to explain

  bool operator==(const CellOutcome&) const = default;
};

// All runs of one recipe on one date.
struct Night {
  std::string recipe;  // its name
  std::string date;
  std::size_t keep = 0;  // the rule of expiry
  std::vector<CellOutcome> cells;

  bool operator==(const Night&) const = default;
};

using Nights = std::vector<Night>;  // by recipe, and then by date

inline constexpr std::size_t most_nights = 14;  // of each recipe

// Lays `run` over the earlier runs of its date, and forgets the oldest night. Causes are cut short, and lose their
// credentials. False if nothing has changed.
bool add_run(Nights& nights, const Night& run);

void to_json(nlohmann::json& json, const Night& night);
void from_json(const nlohmann::json& json, Night& night);

}  // namespace cuimg
