#include <fmt/core.h>
#include <re2/re2.h>
#include <yaml-cpp/yaml.h>

#include "foundation/files/sha256.hpp"
#include "recipe/lock/fields.hpp"
#include "recipe/lock/format.hpp"

namespace cuimg {
namespace {

using namespace lock_fields;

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

void write_source_pin(YAML::Emitter& out, const SourcePin& pin) {
  write_fields(out, pin, source_fields);
  out << "time" << pin.time;
  if (!pin.submodules.empty()) {
    out << "submodules" << YAML::BeginSeq;
    for (const auto& submodule : pin.submodules) {
      out << YAML::Flow << YAML::BeginMap;
      write_fields(out, submodule, submodule_fields);
      out << YAML::EndMap;
    }
    out << YAML::EndSeq;
  }
}

void write_source(YAML::Emitter& out, const Lock& lock) {
  out << "source" << YAML::BeginMap << "name" << lock.source_name;
  write_source_pin(out, lock.source);
  out << YAML::EndMap;
  write_text(out, "nightly", lock.nightly);
  write_hashes(out, "patches", lock.patches);
}

void write_torch_builds(YAML::Emitter& out, const TorchBuilds& builds) {
  if (builds.empty()) {
    return;
  }
  out << "torch_builds" << YAML::BeginSeq;
  for (const auto& build : builds) {
    out << to_string(build);
  }
  out << YAML::EndSeq;
}

void write_further_sources(YAML::Emitter& out, const Lock& lock) {
  write_hashes(out, "downloads", lock.downloads);
  if (lock.projects.empty()) {
    return;
  }
  out << "projects" << YAML::BeginSeq;
  for (const auto& project : lock.projects) {
    write_fields(out << YAML::BeginMap, project, project_fields);
    if (!project.source_name.empty()) {
      write_source_pin(out, project.source);
    }
    out << YAML::EndMap;
  }
  out << YAML::EndSeq;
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

}  // namespace

std::string text_to_hash(const Lock& lock) {
  YAML::Emitter out;
  write_images(out << YAML::BeginMap << "format" << 1, lock);
  write_source(out, lock);
  write_further_sources(out, lock);
  out << "packages" << YAML::BeginMap;
  for (const auto& [name, set] : lock.packages) {
    write_set(out << name, set);
  }
  return framed(out << YAML::EndMap << YAML::EndMap);
}

std::string to_yaml(const Lock& lock) { return to_yaml(CellLocks{{"", lock}}); }

std::string to_yaml(const CellLocks& cells) {
  YAML::Emitter out;
  out << YAML::BeginMap << "format" << current_format;
  write_source(out, cells.begin()->second);
  write_torch_builds(out, cells.begin()->second.torch_builds);
  std::map<std::string, const PinSet*> sets;
  out << "cells" << YAML::BeginMap;
  for (const auto& [cell, lock] : cells) {
    write_images(out << (cell.empty() ? only_cell : cell) << YAML::BeginMap, lock);
    write_further_sources(out, lock);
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

}  // namespace cuimg
