#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "foundation/report/error.hpp"
#include "release/publish/runs.hpp"

namespace cuimg {

// The image that holds a nightly.
struct NightlyImage {
  std::string repository;  // with its registry
  std::string variant;     // "cu130-torch2.11-py3.12"
  std::string digest;      // of its manifest

  bool operator==(const NightlyImage&) const = default;
};

// What marks a wheel as a nightly. A wheel without it is a release.
struct NightlyMark {
  std::string recipe;  // its name
  std::string date;    // YYYYMMDD
  std::string inputs;  // a hash of what the wheel was built from
  std::string cell;
  std::string family;  // a hash of the cell's recipe, but for its Python and torch
  std::optional<NightlyImage> image;

  bool operator==(const NightlyMark&) const = default;
};

// All that an index says of one wheel, so that no page needs the wheel read again.
struct Listing {
  std::string file;
  std::string sha256;
  std::uint64_t size = 0;
  std::string metadata_sha256;
  std::string requires_python;
  std::string summary;
  std::string stack;  // the sub-index, such as "cu130-torch2.11"; empty when it is not known
  std::vector<std::string> cards;
  std::string gpu;  // the verdict of the smoke run
  std::string published;
  std::optional<std::string> yanked;  // the reason, which may be empty
  bool has_lock = false;
  std::optional<NightlyMark> nightly;
  std::string torch;        // the requirement for the build of torch that it was made with; may be empty
  std::string torch_index;  // where that is, unless on PyPI

  bool operator==(const Listing&) const = default;

  [[nodiscard]] std::string project() const;  // normalised
  [[nodiscard]] std::string version() const;
  [[nodiscard]] bool is_verified() const { return gpu == "passed"; }

  // Where the wheel lies in an index. The hash in it keeps one publisher from overwriting another's.
  [[nodiscard]] std::string key() const { return "files/" + sha256 + "/" + file; }
  [[nodiscard]] std::string metadata_key() const { return key() + ".metadata"; }
  [[nodiscard]] std::string lock_key() const { return key() + ".lock"; }

  // Whether the fields that become paths, tags or requirements are fit for that.
  [[nodiscard]] bool is_well_formed() const;
};

enum class Effect { added, updated, unchanged };

// The one record of a static index. Every page is a function of it.
struct Catalog {
  std::map<std::string, std::vector<Listing>> projects;  // each in the order of publishing
  std::set<std::string> unfinished;                      // the projects whose pages may lag behind
  std::vector<Listing> leaving;                          // unlisted, with files to delete once the pages are finished
  std::vector<std::string> dropped;  // the names of the wheels that were unlisted last, oldest first
  Nights nights;
  bool has_new_run = false;  // which the front page may lack

  [[nodiscard]] bool is_finished() const { return unfinished.empty() && !has_new_run; }

  // A wheel that is listed already can only gain a passed GPU run, a stack or a lock, or as a nightly other inputs or
  // an image.
  // Throws `already-published` or `bad-wheel`.
  Effect add(const Listing& wheel);

  // Unlists the wheels with these file names.
  void drop(const std::set<std::string>& files);

  // Yanks the files that `selector` names (a file name or PROJECT==VERSION), or with no reason takes that back.
  // Returns them. Throws `not-published`.
  std::vector<Listing> set_yanked(const std::string& selector, const std::optional<std::string>& reason);
};

// `place` names the text in errors. Throws `bad-index`.
[[nodiscard]] Catalog parse_catalog(const std::string& content, const std::string& place);
[[nodiscard]] std::string to_string(const Catalog& catalog);
[[nodiscard]] std::string to_string(Effect effect);

[[nodiscard]] Error already_published(const Listing& wheel, const std::string& published_sha256);

}  // namespace cuimg
