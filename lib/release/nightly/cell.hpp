#pragma once

#include <functional>
#include <optional>
#include <string>

#include "release/nightly/folder.hpp"
#include "release/nightly/holdings.hpp"
#include "release/nightly/options.hpp"
#include "release/nightly/tally.hpp"
#include "release/nightly/upstream.hpp"

namespace cuimg {

// What the cells of one run share.
struct RunState {
  const NightlyOptions& options;
  Progress& progress;
  Tally tally;
  std::optional<Publisher> publisher;  // if this run publishes
  std::vector<result::Wheel> wheels;   // those that it has published
};

// One cell on its way from upstream to the index. Each phase starts from what the cell's folder says, and what goes
// wrong goes to the run's tally.
class NightlyCell {
public:
  NightlyCell(Recipe recipe, fs::path folder, RunState& shared);

  // `namesake` is an earlier cell whose wheel would have the same name, or empty. `twin` is one whose wheel serves
  // this cell too, or null.
  void plan(Upstream& upstream, const Holdings& holdings, const std::string& namesake, const NightlyCell* twin);

  // Gives up its own wheel for that of `twin`.
  void share_wheel_of(const NightlyCell& twin);

  // The phases after planning that the options ask for.
  void carry_on();

  [[nodiscard]] NightState state() const;
  [[nodiscard]] std::string date() const;  // of the wheel that is on its way, or has been published

  [[nodiscard]] const Recipe& recipe() const { return m_recipe; }
  [[nodiscard]] const std::string& family() const { return m_family; }
  [[nodiscard]] std::vector<std::string> wheel_names() const { return m_folder.wheel_names(); }

  // What holds the cell up, or whose wheel it shares. It has no id if there is no such thing.
  [[nodiscard]] const Finding& cause() const;

private:
  std::optional<Error> attempt(const std::function<void(Report&)>& work);
  void make_plan(Upstream& upstream, const Holdings& holdings, const NightlyCell* twin, Report& report);
  [[nodiscard]] bool has_wheel_to_publish() const;
  void build_wheel();
  [[nodiscard]] bool smoke_wheel();
  void publish_wheel();
  [[nodiscard]] NightlyImage push_image(const result::All& built) const;
  [[nodiscard]] std::optional<NightlyImage> image_to_publish() const;
  void tell_why_unbuilt();

  Recipe m_recipe;
  RunState& m_shared;
  NightFolder m_folder;
  std::string m_family;
  Finding m_cause;
};

}  // namespace cuimg
