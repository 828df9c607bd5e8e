#include "lock/format.hpp"

#include <fmt/core.h>
#include <re2/re2.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <array>

#include "files/sha256.hpp"
#include "text/text.hpp"
#include "yaml/file.hpp"

namespace cuimg {
namespace {

constexpr int single_format = 1;
constexpr int matrix_format = 2;
constexpr auto restore_it = "restore it from version control, or delete it and run `cuimg lock`";
constexpr YamlKind lock_kind{"invalid-lock", restore_it, {.bytes = largest_lock, .nodes = 1'000'000}};
constexpr std::uint64_t largest_cell_locks = 256 << 20;  // what cells share counts once for each
constexpr std::int64_t year_10000 = 253'402'300'800;
constexpr std::array flavours{"", "base", "runtime", "devel"};
constexpr auto hash_pattern = "[0-9a-f]{64}";
constexpr auto commit_pattern = "([0-9a-f]{40})?";
constexpr auto word_pattern = R"([\w][\w.+:~!^-]*)";
constexpr auto path_pattern = R"((\w[\w.+:~!^%-]*/)*\w[\w.+:~!^%-]*)";

// The text fields of a record, in the order written, with what each may hold. They end up in file names and in a
// Dockerfile, so the reader lets nothing else through.
template <typename Record>
struct Field {
  const char* key;
  std::string Record::*member;
  const char* pattern;
};

constexpr std::array<Field<BaseFacts>, 7> fact_fields{{{"name", &BaseFacts::name, R"(\w[\w.:/@-]*)"},
                                                       {"cuda", &BaseFacts::cuda, R"([\w.]*)"},
                                                       {"distro", &BaseFacts::distro, R"([\w.-]*)"},
                                                       {"python", &BaseFacts::python, R"([\w.]*)"},
                                                       {"torch", &BaseFacts::torch, R"([\w.+-]*)"},
                                                       {"gcc", &BaseFacts::gcc, R"([\w.]*)"},
                                                       {"glibc", &BaseFacts::glibc, R"([\w.]*)"}}};
constexpr std::array<Field<ImagePin>, 2> image_fields{
    {{"digest", &ImagePin::digest, "(sha256:[0-9a-f]{64})?"}, {"user", &ImagePin::user, R"([\w.:-]*)"}}};
constexpr std::array<Field<SourcePin>, 5> source_fields{{{"commit", &SourcePin::commit, commit_pattern},
                                                         {"tag", &SourcePin::tag, R"(\S*)"},
                                                         {"tag_commit", &SourcePin::tag_commit, commit_pattern},
                                                         {"file", &SourcePin::file, ".*"},
                                                         {"sha256", &SourcePin::sha256, "([0-9a-f]{64})?"}}};
constexpr std::array<Field<SubmodulePin>, 2> submodule_fields{
    {{"path", &SubmodulePin::path, ".+"}, {"commit", &SubmodulePin::commit, "[0-9a-f]{40}"}}};
constexpr std::array<Field<Pin>, 4> pin_fields{{{"name", &Pin::name, word_pattern},
                                                {"version", &Pin::version, word_pattern},
                                                {"file", &Pin::file, path_pattern},
                                                {"sha256", &Pin::sha256, hash_pattern}}};

// Anything that YAML 1.1 could take for a number or a date is quoted.
void write_text(YAML::Emitter& out, const std::string& key, const std::string& value) {
  static const RE2 numeric{R"([\d.:_e+-]+)"};
  if (!value.empty()) {
    out << key << (RE2::FullMatch(value, numeric) ? YAML::DoubleQuoted : YAML::Auto) << value;
  }
}

template <typename Record>
void write_fields(YAML::Emitter& out, const Record& record, const auto& fields) {
  for (const Field<Record>& field : fields) {
    write_text(out, field.key, record.*field.member);
  }
}

void write_image(YAML::Emitter& out, const char* key, const ImagePin& image) {
  out << key << YAML::BeginMap;
  write_fields(out, image.facts, fact_fields);
  write_text(out, "flavour", flavours.at(static_cast<std::size_t>(image.facts.flavour)));
  write_fields(out, image, image_fields);
  out << YAML::EndMap;
}

void write_hashes(YAML::Emitter& out, const char* key, const std::map<std::string, std::string>& hashes) {
  if (!hashes.empty()) {
    out << key << hashes;
  }
}

void write_images(YAML::Emitter& out, const Lock& lock) {
  write_text(out, "recipe", lock.recipe);
  write_text(out, "platform", lock.platform == linux_amd64 ? "" : std::string{lock.platform.name});
  write_image(out, "base", lock.base);
  if (lock.runtime) {
    write_image(out, "runtime", *lock.runtime);
  }
}

void write_source(YAML::Emitter& out, const Lock& lock) {
  out << "source" << YAML::BeginMap << "name" << lock.source_name;
  write_fields(out, lock.source, source_fields);
  out << "time" << lock.source.time;
  if (!lock.source.submodules.empty()) {
    out << "submodules" << YAML::BeginSeq;
    for (const auto& submodule : lock.source.submodules) {
      out << YAML::Flow << YAML::BeginMap;
      write_fields(out, submodule, submodule_fields);
      out << YAML::EndMap;
    }
    out << YAML::EndSeq;
  }
  out << YAML::EndMap;
  write_text(out, "nightly", lock.nightly);
  write_hashes(out, "patches", lock.patches);
}

void write_set(YAML::Emitter& out, const PinSet& set) {
  out << YAML::BeginMap << "wanted" << set.wanted;
  write_text(out, "date", set.date);
  out << "pins" << (set.pins.empty() ? YAML::Flow : YAML::Block) << YAML::BeginSeq;
  for (const auto& pin : set.pins) {
    out << YAML::Flow << YAML::BeginMap;
    write_fields(out, pin, pin_fields);
    out << "size" << pin.size << YAML::EndMap;
  }
  out << YAML::EndSeq << YAML::EndMap;
}

// From the content, so that a change to one cell renames no other's sets.
std::string set_id(const std::string& name, const PinSet& set) {
  Sha256 hash;
  for (const auto& line : set.wanted) {
    hash.update(line + "\n");
  }
  hash.update(set.date);
  for (const auto& pin : set.pins) {
    hash.update(pin.file);
    hash.update(pin.sha256);
  }
  return fmt::format("{}-{:.12}", name, hash.hex());
}

std::string framed(const YAML::Emitter& out) {
  return fmt::format("# Written by `cuimg lock`. Commit it; move pins with `cuimg lock --update`.\n{}\nend: lock\n",
                     out.c_str());
}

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
        refuse("the lock is cut short, or is no lock: its last line must be 'end: lock'", root);
      }
      return cells(root);
    } catch (const YAML::Exception& error) {
      m_yaml.refuse(error.mark, "the lock is damaged: " + excerpt(error.msg), restore_it);
    }
  }

private:
  [[noreturn]] void refuse(const std::string& message, const YAML::Node& place) const {
    m_yaml.refuse(place.Mark(), message, restore_it);
  }

  CellLocks cells(const YAML::Node& root) {
    const auto version = root["format"].as<int>();
    if (version != single_format && version != matrix_format) {
      m_yaml.refuse(root["format"].Mark(),
                    fmt::format("the lock has format {}, and this cuimg reads up to format {}", version, matrix_format),
                    "use a newer cuimg");
    }
    const auto shared = source(root);
    if (version == matrix_format) {
      return matrix(root, shared);
    }
    auto lock = cell(root, shared);
    lock.packages = sets(root["packages"]);
    return {{"", std::move(lock)}};
  }

  Lock source(const YAML::Node& root) {
    Lock result{.source_name = text(root["source"], "name", ".+")};
    read_fields(root["source"], result.source, source_fields);
    result.source.time = root["source"]["time"].as<std::int64_t>();
    if (result.source.time <= -year_10000 || result.source.time >= year_10000) {
      refuse("'time' is not a count of seconds since 1970", root["source"]["time"]);
    }
    for (const auto& node : root["source"]["submodules"]) {
      read_fields(node, result.source.submodules.emplace_back(), submodule_fields);
    }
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

  CellLocks matrix(const YAML::Node& root, const Lock& shared) {
    weigh_cells(root);
    const auto known = sets(root["sets"]);
    CellLocks result;
    for (const auto& entry : root["cells"]) {
      auto& lock = result[checked(entry.first, "cells", entry.first.Scalar(), word_pattern)] =
          cell(entry.second, shared);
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

std::string to_yaml(const Lock& lock) {
  YAML::Emitter out;
  out << YAML::BeginMap << "format" << single_format;
  write_images(out, lock);
  write_source(out, lock);
  write_hashes(out, "downloads", lock.downloads);
  out << "packages" << YAML::BeginMap;
  for (const auto& [name, set] : lock.packages) {
    write_set(out << name, set);
  }
  return framed(out << YAML::EndMap << YAML::EndMap);
}

std::string to_yaml(const CellLocks& cells) {
  if (cells.contains("")) {
    return to_yaml(cells.at(""));
  }
  YAML::Emitter out;
  out << YAML::BeginMap << "format" << matrix_format;
  write_source(out, cells.begin()->second);
  std::map<std::string, const PinSet*> sets;
  out << "cells" << YAML::BeginMap;
  for (const auto& [cell, lock] : cells) {
    write_images(out << cell << YAML::BeginMap, lock);
    write_hashes(out, "downloads", lock.downloads);
    out << "packages" << YAML::BeginMap;
    for (const auto& [name, set] : lock.packages) {
      out << name << sets.emplace(set_id(name, set), &set).first->first;
    }
    out << YAML::EndMap << YAML::EndMap;
  }
  out << YAML::EndMap << "sets" << YAML::BeginMap;
  for (const auto& [id, set] : sets) {
    write_set(out << id, *set);
  }
  return framed(out << YAML::EndMap << YAML::EndMap);
}

CellLocks parse_cell_locks(const std::string& text, const fs::path& file) { return Reader{text, file}.read(); }

Lock parse_lock(const std::string& text, const fs::path& file) { return parse_cell_locks(text, file).begin()->second; }

}  // namespace cuimg
