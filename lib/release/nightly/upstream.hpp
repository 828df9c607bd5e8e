#pragma once

#include <optional>
#include <string>

#include "build/preflight.hpp"
#include "foundation/report/report.hpp"

namespace cuimg {

// What a recipe's source is now. It is asked once, when the first cell needs it, so that all cells get one commit.
class Upstream {
public:
  explicit Upstream(const std::string& date);

  // A hash of the cell's recipe, the sources, and the pins of the user's lock. Packages that no lock pins are left out:
  // they are resolved only for a build, so that a run with no change needs no resolver and no engine.
  [[nodiscard]] std::string inputs_of(const Recipe& recipe, Host& host);

  // The user's pins with the current source and date, in memory only. Gives no lock if the preflight finds an error.
  [[nodiscard]] std::optional<Locked> lock(const Recipe& recipe, Host& host, Report& report);

private:
  void ask(const Recipe& recipe, Host& host);
  [[nodiscard]] std::string ask_extensions(const Recipe& recipe, Host& host);  // gives the ids of their own sources

  LockOptions m_users_lock;  // as it is on disk, read once for all cells
  LockOptions m_lock_options;
  std::string m_id;
  std::optional<Error> m_failure;
};

}  // namespace cuimg
