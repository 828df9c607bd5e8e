#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "foundation/files/files.hpp"
#include "recipe/base/facts.hpp"
#include "recipe/lock/source_pin.hpp"
#include "recipe/recipe.hpp"

namespace cuimg {

// One package's file.
struct Pin {
  enum class Kind { wheel, sdist, conda, deb, rpm };

  std::string name;
  std::string version;
  std::string file;  // its path below any mirror's root
  std::string sha256;
  std::uint64_t size = 0;

  [[nodiscard]] std::string file_name() const { return fs::path{file}.filename(); }
  [[nodiscard]] Kind kind() const;
  [[nodiscard]] bool is_python_package() const { return kind() == Kind::wheel || kind() == Kind::sdist; }
  bool operator==(const Pin&) const = default;
};

using Pins = std::vector<Pin>;

// Packages that were resolved together. They are kept for as long as `wanted` stays the same.
struct PinSet {
  std::vector<std::string> wanted;
  std::string date;  // of system packages: the day on which a snapshot service has them
  Pins pins;

  bool operator==(const PinSet&) const = default;
};

// The names of the sets. Each holds only what the sets that it lies on lack.
namespace pin_set {
inline constexpr auto base_system = "base-system";  // these seven make an assembled base
inline constexpr auto base_system_devel = "base-system-devel";
inline constexpr auto base_wheels = "base-wheels";
inline constexpr auto base_wheels_devel = "base-wheels-devel";
inline constexpr auto base_conda = "base-conda";
inline constexpr auto base_conda_devel = "base-conda-devel";
inline constexpr auto base_non_free = "base-non-free";
inline constexpr auto system = "system";              // on the base
inline constexpr auto image_system = "image-system";  // on the runtime
inline constexpr auto python = "python";              // the interpreter
inline constexpr auto sysroot = "sysroot";            // an older glibc to build for, and GCC's libraries that fit it
inline constexpr auto torch = "torch";                // torch and what it needs, shared by the build and the image
inline constexpr auto sdists = "sdists";  // an application's requirements with no wheel: the compile builds them
inline constexpr auto build = "build";    // on torch, in the build only
inline constexpr auto image = "image";    // on torch, in the image only
}  // namespace pin_set

struct ImagePin {
  BaseFacts facts;     // with the name
  std::string digest;  // empty for a base that cuimg assembles
  std::string user;
};

// One of the packages that an application's build makes.
struct ProjectPin {
  std::string folder;       // below the source's root, "." for that itself
  std::string source_name;  // of a source of its own, as describe_source() gives it; else empty
  SourcePin source;
  std::string extras;  // that a requirements file asks for, with commas between
};

struct Lock {
  std::string recipe;  // the recipe's checksum
  ImagePin base;
  std::optional<ImagePin> runtime;  // absent when it comes from the base
  std::string source_name;          // as describe_source() gives it
  SourcePin source;
  std::map<std::string, std::string> patches;    // hashes by file name
  std::map<std::string, std::string> downloads;  // hashes by URL
  std::vector<ProjectPin> projects;              // in the order of the build
  std::map<std::string, PinSet> packages;        // by a name of pin_set
  Platform platform = linux_amd64;
  std::string nightly;       // YYYYMMDD, if the wheel gets a nightly version with that date
  TorchBuilds torch_builds;  // the recipe's, which decide its cells and none of their bytes

  [[nodiscard]] bool base_is_assembled() const { return base.digest.empty(); }

  [[nodiscard]] bool brings_python() const { return packages.contains(pin_set::python); }

  [[nodiscard]] bool brings_sysroot() const { return packages.contains(pin_set::sysroot); }

  // Whether the final image has torch or Triton, which need a C compiler when they run.
  [[nodiscard]] bool compiles_at_first_use() const;

  // Empty for a set that the lock lacks.
  [[nodiscard]] const PinSet& set(const std::string& name) const;
  [[nodiscard]] const Pin* find(const std::string& set_name, const std::string& package) const;

  // "3.12" and "2.11.0+cu130", of the packages or else of the base; empty if there is none.
  [[nodiscard]] std::string python_minor() const;
  [[nodiscard]] std::string torch_version() const;
};

// recipe.yaml gives recipe.lock.
[[nodiscard]] fs::path lock_path(const fs::path& recipe_file);

// A short digest of the files in some sets.
[[nodiscard]] std::string fingerprint(const Lock& lock, const std::vector<std::string>& set_names);

}  // namespace cuimg
