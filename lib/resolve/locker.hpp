#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "context/workspace.hpp"
#include "resolve/requirements.hpp"

namespace cuimg {

struct BaseDefinition;

struct LockOptions {
  bool frozen = false;                             // refuse to move or add any pin
  std::optional<std::vector<std::string>> update;  // the pins to move though they still fit; empty for all
  fs::path file;                                   // of the lock; by default beside the recipe
  std::string nightly;                             // a new Lock::nightly; else the old one stays while the source does
};

// Makes the recipe's lock from the one on disk, keeping each pin that still fits. It goes in three steps, from cheap
// to dear, so that a doomed build can be refused between them.
class Locker {
public:
  Locker(Workspace& workspace, LockOptions options);

  void pin_images();
  void pin_source();
  void pin_packages();
  void pin_all();

  // Writes the lock beside the recipe, if it differs from the one there.
  void save() const;

  [[nodiscard]] const Lock& lock() const { return m_lock; }
  [[nodiscard]] const std::optional<Lock>& previous() const { return m_previous; }

private:
  // Gives every package that the set needs, from the pins that it should keep if it can.
  using Resolver = std::function<Pins(const Pins& preferred)>;

  [[nodiscard]] bool moves(const std::string& name) const;
  void check_update_names() const;
  void refuse_if_frozen(const std::string& reason) const;
  [[nodiscard]] ImagePin pin_image(const std::string& key, const std::string& name, const ImagePin* previous);
  void pin_runtime();

  // packages.cpp
  [[nodiscard]] Pins pins_of(const std::vector<std::string>& set_names) const;
  void pin(const std::string& name, std::vector<std::string> wanted, const std::vector<std::string>& below,
           const Resolver& resolve);
  void pin_assembled_base(const BaseDefinition& base);
  void pin_system_packages(const BaseDefinition* base);
  void pin_python();
  void pin_wheels();
  [[nodiscard]] Pins resolve_for_python(Requirements requirements, const Pins& preferred);

  Workspace& m_workspace;
  const Recipe& m_recipe;
  LockOptions m_options;
  std::optional<Lock> m_previous;
  Lock m_lock;
};

}  // namespace cuimg
