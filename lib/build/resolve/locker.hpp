#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "build/context/host.hpp"
#include "build/context/source_tree.hpp"
#include "build/resolve/requirements.hpp"
#include "recipe/lock/lock_file.hpp"

namespace cuimg {

struct BaseDefinition;

struct LockOptions {
  bool frozen = false;                             // refuse to move or add any pin
  std::optional<std::vector<std::string>> update;  // the pins to move though they still fit; empty for all
  fs::path file;                                   // of the lock; by default beside the recipe
  std::string nightly;                             // a new Lock::nightly; else the old one stays while the source does
  std::optional<SourcePin> source;                 // taken in place of the lock's, and of asking upstream
  std::map<std::string, SourcePin> extension_sources;  // likewise, by what describe_source() gives
  bool save = true;                                    // if not, only the later cells of this run see the pins

  // Copies share these, so that a run over many cells reads a lock once, and `update` moves a shared pin once.
  std::shared_ptr<std::map<fs::path, LockFile>> open_files = std::make_shared<std::map<fs::path, LockFile>>();
};

// Removes from the recipe's lock the cells that its matrix no longer has.
void drop_former_cells(const fs::path& recipe_file, const LockOptions& options);

// Makes the recipe's lock from the one on disk, keeping each pin that still fits. It goes in three steps, from cheap
// to dear, so that a doomed build can be refused between them. A cell takes what it can from the other cells.
class Locker {
public:
  Locker(const Recipe& recipe, Host& host, LockOptions options);

  void pin_images();
  void pin_source();  // and exports it
  void pin_packages();
  void pin_all();

  // Writes the lock, if it differs from the one there. What other processes have pinned meanwhile stays.
  void save();

  [[nodiscard]] const Lock& lock() const { return m_lock; }
  [[nodiscard]] const SourceTree& source() const { return m_source; }
  [[nodiscard]] const std::optional<Lock>& previous() const { return m_previous; }

private:
  // Gives every package that the set needs, from the pins that it should keep if it can.
  using Resolver = std::function<Pins(const Pins& preferred)>;

  [[nodiscard]] bool moves(const std::string& name) const;
  void check_update_names() const;
  void refuse_if_frozen(const std::string& reason) const;
  [[nodiscard]] ImagePin pin_image(const std::string& key, const std::string& name, const ImagePin* previous);
  void pin_runtime();
  [[nodiscard]] const Lock* sibling(const std::function<bool(const Lock&)>& fits) const;
  [[nodiscard]] const Lock* holder_of_source() const;
  void take_turn();
  void pin_revision();
  void pin_patch(const fs::path& patch);

  // projects.cpp
  void pin_projects(SourceTree& source);
  void fetch_project(Subproject& project, SourceTree& source);

  // packages.cpp
  [[nodiscard]] Pins pins_of(const std::vector<std::string>& set_names) const;
  void pin(const std::string& name, std::vector<std::string> wanted, const std::vector<std::string>& below,
           const Resolver& resolve);
  [[nodiscard]] const PinSet* twin_of(const std::string& name, const std::vector<std::string>& wanted) const;
  void pin_assembled_base(const BaseDefinition& base);
  void pin_system_packages(const BaseDefinition* base);
  void pin_sysroot();
  void pin_python();

  // wheels.cpp
  void pin_wheels();
  void pin_sdists(const Requirements& wanted, const Requirements& interpreter);
  [[nodiscard]] Requirements requirements_of_sdists();
  void take_local_wheels();
  void complete_requirements();
  enum class Purpose { torch, sdists, build, image };
  [[nodiscard]] Pins resolve_for_python(Requirements requirements, const Pins& preferred, Purpose purpose);

  const Recipe& m_recipe;
  Host& m_host;
  LockOptions m_options;
  LockFile& m_file;
  std::optional<Lock> m_previous;
  Lock m_lock;
  SourceTree m_source;
  ProjectRequirements m_project;
  bool m_chose_source = false;
  std::optional<FileLock> m_turn;  // of the recipe's file, which unlike the lock is never replaced
};

}  // namespace cuimg
