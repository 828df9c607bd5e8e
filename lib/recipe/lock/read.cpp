#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "foundation/text/text.hpp"
#include "foundation/yaml/file.hpp"
#include "recipe/lock/fields.hpp"
#include "recipe/lock/format.hpp"
#include "recipe/lock/migrate.hpp"

namespace cuimg {
namespace {

using namespace lock_fields;

constexpr auto restore_it = "restore it from version control, or delete it and run `cuimg lock`";
constexpr YamlKind lock_kind{"invalid-lock", restore_it, {.bytes = largest_lock, .nodes = 1'000'000}};
constexpr std::uint64_t largest_cell_locks = 256 << 20;  // what cells share counts once for each
constexpr std::int64_t year_10000 = 253'402'300'800;

// About what a node takes in memory once it is read.
std::uint64_t weight_of(const YAML::Node& node) {
  if (!node || node.IsScalar()) {
    return sizeof(std::string) + (node ? node.Scalar().size() : 0);
  }
  std::uint64_t weight = 0;
  for (const auto& part : node) {
    weight += node.IsMap() ? part.first.Scalar().size() + weight_of(part.second) : weight_of(part);
  }
  return weight;
}

class Reader {
public:
  Reader(const std::string& text, const fs::path& file) : m_yaml{text, file, lock_kind} {}

  CellLocks read() {
    const auto& root = m_yaml.root();
    try {
      if (!root.IsMap() || root["end"].as<std::string>("") != "lock") {
        refuse("the lock is truncated, or is not a lock file: its last line must be 'end: lock'", root);
      }
      return cells(in_current_format(root));
    } catch (const YAML::Exception& error) {
      m_yaml.refuse(error.mark, "the lock is damaged: " + excerpt(error.msg), restore_it);
    }
  }

private:
  [[noreturn]] void refuse(const std::string& message, const YAML::Node& place) const {
    m_yaml.refuse(place.Mark(), message, restore_it);
  }

  YAML::Node in_current_format(const YAML::Node& root) const {
    const auto version = root["format"].as<int>();
    if (version < 1 || version > current_format) {
      m_yaml.refuse(
          root["format"].Mark(),
          fmt::format("the lock has format {}, and this cuimg reads up to format {}", version, current_format),
          "use a newer cuimg");
    }
    return version == 1 ? migrate_lock_format_1(root) : root;
  }

  SourcePin source_pin(const YAML::Node& map) {
    SourcePin pin;
    read_fields(map, pin, source_fields);
    pin.time = map["time"].as<std::int64_t>();
    if (pin.time <= -year_10000 || pin.time >= year_10000) {
      refuse("'time' is not a count of seconds since 1970", map["time"]);
    }
    for (const auto& node : map["submodules"]) {
      read_fields(node, pin.submodules.emplace_back(), submodule_fields);
    }
    return pin;
  }

  Lock source(const YAML::Node& root) {
    Lock result{.source_name = text(root["source"], "name", ".+"), .source = source_pin(root["source"])};
    result.nightly = text(root, "nightly", R"((\d{8})?)");
    result.patches = hashes(root["patches"]);
    return result;
  }

  // All of a cell's own but its packages.
  Lock cell(const YAML::Node& map, Lock lock) {
    lock.recipe = text(map, "recipe", hash_pattern);
    lock.platform = text(map, "platform", "(linux/arm64)?").empty() ? linux_amd64 : linux_arm64;
    lock.base = image(map["base"]);
    if (map["runtime"]) {
      lock.runtime = image(map["runtime"]);
    }
    lock.downloads = hashes(map["downloads"]);
    for (const auto& node : map["projects"]) {
      auto& project = lock.projects.emplace_back();
      read_fields(node, project, project_fields);
      project.source = project.source_name.empty() ? SourcePin{} : source_pin(node);
    }
    return lock;
  }

  // Before anything is copied into them.
  void weigh_cells(const YAML::Node& root) const {
    std::map<std::string, std::uint64_t> weights;
    for (const auto& entry : root["sets"]) {
      weights[entry.first.Scalar()] = weight_of(entry.second);
    }
    const auto shared = weight_of(root["source"]) + weight_of(root["patches"]);
    std::uint64_t total = 0;
    for (const auto& entry : root["cells"]) {
      total += shared;
      for (const auto& use : entry.second["packages"]) {
        total += weights[use.second.Scalar()];
      }
      if (total > largest_cell_locks) {
        m_yaml.refuse(entry.first.Mark(),
                      fmt::format("the cells, each written out as a lock, are past the limit of {}",
                                  text::format_size(largest_cell_locks)),
                      "split the recipe", "limit-exceeded");
      }
    }
  }

  CellLocks cells(const YAML::Node& root) {
    auto shared = source(root);
    for (const auto& node : root["torch_builds"]) {
      shared.torch_builds.push_back(
          parse_torch_build(checked(node, "torch_builds", node.Scalar(), torch_build_pattern)));
    }
    weigh_cells(root);
    const auto known = sets(root["sets"]);
    CellLocks result;
    for (const auto& entry : root["cells"]) {
      const auto name = checked(entry.first, "cells", entry.first.Scalar(), word_pattern);
      auto& lock = result[name == only_cell ? "" : name] = cell(entry.second, shared);
      for (const auto& use : entry.second["packages"]) {
        const auto found = known.find(use.second.Scalar());
        if (found == known.end()) {
          refuse(fmt::format("the set '{}' is missing", excerpt(use.second.Scalar())), use.first);
        }
        lock.packages[use.first.Scalar()] = found->second;
      }
    }
    if (result.empty()) {
      refuse("'cells' is missing or damaged", root["format"]);
    }
    return result;
  }

  std::map<std::string, PinSet> sets(const YAML::Node& map) {
    std::map<std::string, PinSet> result;
    for (const auto& entry : map) {
      result[entry.first.Scalar()] = set(entry.second);
    }
    return result;
  }

  std::string checked(const YAML::Node& holder, const std::string& key, const std::string& value, const char* pattern) {
    if (!m_yaml.fits(value, pattern)) {
      refuse(fmt::format("'{}' is missing or damaged", excerpt(key)), holder);
    }
    return value;
  }

  std::string text(const YAML::Node& map, const std::string& key, const char* pattern) {
    const auto value = map[key];
    return checked(value ? value : map, key, value ? value.as<std::string>() : "", pattern);
  }

  template <typename Record>
  void read_fields(const YAML::Node& map, Record& record, const auto& fields) {
    for (const Field<Record>& field : fields) {
      record.*field.member = text(map, field.key, field.pattern);
    }
  }

  ImagePin image(const YAML::Node& map) {
    ImagePin result;
    read_fields(map, result.facts, fact_fields);
    read_fields(map, result, image_fields);
    const auto flavour = std::ranges::find(flavours, text(map, "flavour", "|base|runtime|devel"));
    result.facts.flavour = static_cast<BaseFacts::Flavour>(flavour - flavours.begin());
    return result;
  }

  std::map<std::string, std::string> hashes(const YAML::Node& map) {
    std::map<std::string, std::string> result;
    for (const auto& entry : map) {
      result[entry.first.Scalar()] = checked(entry.second, entry.first.Scalar(), entry.second.Scalar(), hash_pattern);
    }
    return result;
  }

  PinSet set(const YAML::Node& map) {
    PinSet result{.date = text(map, "date", R"((\d{4}-\d\d-\d\d)?)")};
    for (const auto& node : map["wanted"]) {
      result.wanted.push_back(checked(node, "wanted", node.Scalar(), ".{1,1000}"));
    }
    for (const auto& node : map["pins"]) {
      read_fields(node, result.pins.emplace_back(), pin_fields);
      result.pins.back().size = node["size"].as<std::uint64_t>();
    }
    return result;
  }

  YamlFile m_yaml;
};

}  // namespace

CellLocks parse_cell_locks(const std::string& text, const fs::path& file) { return Reader{text, file}.read(); }

}  // namespace cuimg
