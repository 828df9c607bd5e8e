#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "recipe/cuda/arch.hpp"
#include "recipe/platform.hpp"
#include "recipe/torch_builds.hpp"

namespace cuimg {

// In all of these, a key that the recipe leaves out is empty or 0, and a host path is resolved against the recipe.

struct SourceSpec {
  enum class Kind { path, git, pypi, url };

  Kind kind = Kind::path;
  std::string location;  // a folder, a git URL, `name==1.2`, or an archive's URL
  std::string ref;       // git only
  std::string sha256;    // url only
  std::string subdir;
  std::vector<std::filesystem::path> patches;
  std::vector<std::string> include;  // path only: what goes in though it would be left out, from the source's root
};

// One of several packages: a folder of the recipe's source, or a source of its own.
struct ExtensionSpec {
  SourceSpec source;  // with no location for the recipe's own, and then `subdir` is from that one's
  std::string build;
  int line = 0;

  [[nodiscard]] bool has_own_source() const { return !source.location.empty(); }
};

// What the final image has besides the wheels.
struct ImageSpec {
  std::map<std::string, std::string> copy;  // to a path in the image, from one in the source
  std::string workdir;
  std::map<std::string, std::string> env;
  std::string user;
  std::optional<std::vector<std::string>> entrypoint;
  std::optional<std::vector<std::string>> cmd;

  bool operator==(const ImageSpec&) const = default;
};

// A file that the build would otherwise fetch by itself.
struct DownloadSpec {
  std::string url;
  std::string sha256;
  std::string to;       // below the source's root
  bool unpack = false;  // `to` is a folder that gets the archive's content
};

struct Jobs {
  unsigned max = 0;
  std::uint64_t memory = 0;  // bytes
};

struct WheelOptions {
  bool repair = true;  // auditwheel grafts libraries and gives the manylinux tag

  // Where the recipe is silent, these two hold for a wheel that links to torch.
  std::optional<bool> local_version;  // 1.2.0+cu130torch2.11
  std::optional<bool> pin_torch;      // the wheel requires the torch minor that it was built with

  std::vector<std::string> requirements;  // added to the project's own
};

struct Recipe {
  std::filesystem::path file;
  std::string name;
  std::string base;
  std::string runtime;
  Platform platform = linux_amd64;
  SourceSpec source;
  std::vector<DownloadSpec> downloads;
  std::optional<std::vector<ExtensionSpec>> extensions;
  std::string python;  // "3.12" or "3.12.4"
  std::string torch;   // "2.11.0+cu130", "2.11.0", "2.11" or "base"
  std::string glibc;   // "2.28" or "base"
  Archs archs;
  Archs later_archs;  // of the generations that `archs` names; it has those of them that the toolkit and torch take
  bool rewrite_archs = true;
  int cxx_standard = 0;  // 17: an older -std is raised to it
  Jobs jobs;
  std::vector<std::string> system_packages;
  std::vector<std::string> runtime_packages;  // system packages of the final image
  std::vector<std::string> pip_packages;
  std::vector<std::string> requirements_files;
  std::map<std::string, std::string> env;
  std::string build;
  std::vector<std::string> artifacts;                  // paths or patterns of what `build` makes
  std::optional<std::vector<std::string>> precompile;  // "module" or "module:function"; absent, they are looked for
  ImageSpec image;
  WheelOptions wheel;
  std::vector<std::string> smoke_imports;
  std::filesystem::path smoke_script;
  std::vector<std::string> ignore;  // ids of findings to silence

  std::string cell;                              // its name in the matrix, of [a-z0-9._-]
  std::map<std::string, std::string> cell_keys;  // what the matrix sets for it, as text
  TorchBuilds torch_builds;                      // what `torch: newest N` has been drawn from

  std::map<std::string, int> lines;  // by dotted key, such as "source.ref"

  // Whether it asks for a whole repository to run, and not for one package.
  [[nodiscard]] bool is_application() const {
    return extensions || !requirements_files.empty() || image != ImageSpec{};
  }

  // The line of `key`, or of the nearest key above it that the recipe has; else 0.
  [[nodiscard]] int line_of(std::string key) const;
};

// The name, and the cell's if there is one: for files that each cell has its own of.
[[nodiscard]] std::string full_name(const Recipe& recipe);

// Runs `work`. An Error from it that names no place gets this one, or the line of the recipe's `key`.
void at_line(const std::string& file, int line, const std::function<void()>& work);
void at_line(const Recipe& recipe, const std::string& key, const std::function<void()>& work);

// Covers what decides the built bytes, as values: not comments, layout, `jobs`, `smoke` or the recipe's folder.
[[nodiscard]] std::string checksum(const Recipe& recipe);

// The `wheel` keys that the recipe turns off. They decide bytes, but no pin, and stored checksums do not cover them.
[[nodiscard]] std::string wheel_opt_outs(const Recipe& recipe);

// How a lock names a URL: without user and password, and with a hash in place of the query, which may be a token.
[[nodiscard]] std::string public_url(const std::string& url);

// The source as the recipe names it, the same from any folder and free of credentials: "git URL REF", "path ./ext".
[[nodiscard]] std::string describe_source(const Recipe& recipe);
[[nodiscard]] std::string describe_source(const SourceSpec& source, const std::filesystem::path& recipe_file);

// Gives the builds of at least the `count` newest torch releases, for a recipe whose matrix is yet to be read.
using TorchSource = std::function<TorchBuilds(const Recipe& shared, std::size_t count)>;

// Those in the recipe's lock. Empty if it has too few.
[[nodiscard]] TorchBuilds locked_torch_builds(const Recipe& shared, std::size_t count);

// Those, or else the ones of the tables.
[[nodiscard]] TorchBuilds offline_torch_builds(const Recipe& shared, std::size_t count);

// A recipe for each cell of the matrix, or the only one. Throws an Error `invalid-recipe` that points at the spot.
[[nodiscard]] std::vector<Recipe> load_recipes(const std::filesystem::path& file,
                                               const TorchSource& torch = offline_torch_builds);
[[nodiscard]] std::vector<Recipe> parse_recipes(std::string_view text, const std::filesystem::path& file,
                                                const TorchSource& torch = offline_torch_builds);

// The same, for a text that has no matrix.
[[nodiscard]] Recipe parse_recipe(std::string_view text, const std::filesystem::path& file);

}  // namespace cuimg
