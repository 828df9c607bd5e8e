#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "launcher/nvcc/call.hpp"

namespace cuimg::nvcc {

struct Step {
  enum class Kind {
    preprocess,
    dependencies,  // nvcc's own filter, which makes a dependency file of the preprocessed texts
    front_end,     // cudafe++ and cicc
    back_end,      // ptxas and fatbinary
    host_compile,
    other,  // nvlink, a link, an archive
  };

  Kind kind = Kind::other;
  Words argv;
  std::string arch;  // "compute_80" or "sm_80", where it has one
  Words inputs;      // complete for the first four kinds
  Words outputs;
  std::vector<std::size_t> after;  // the earlier steps that it has to wait for

  // A front end either makes the id that ties host code to device code, or reads it from the step that does.
  std::string module_id_file;
  std::optional<std::size_t> module_id_maker;  // not among `after`

  [[nodiscard]] std::string tool() const;

  // Whether it compiles what cudafe++ made of a .cu file, which is its last input.
  [[nodiscard]] bool is_host_pass() const;
};

struct Plan {
  std::map<std::string, std::string> environment;
  std::string warnings;  // nvcc's own
  std::vector<Step> steps;
};

// Reads the output of `nvcc --dryrun --keep --keep-dir SCRATCH`. Absent if a line needs a shell, or if a step reads
// a file that the plan cannot account for.
[[nodiscard]] std::optional<Plan> parse_plan(std::string_view dryrun, const fs::path& scratch);

// k.compute_90.cpp1.ii and k.cudafe1.cpp are of one source, k.
[[nodiscard]] std::string source_stem(const std::string& file);

// The front end `step`, changed to make the module id in `file`, or to read it from there.
[[nodiscard]] Step making_module_id(Step step, const std::string& file);
[[nodiscard]] Step reading_module_id(Step step);

// Before CUDA 12.9, the id of a file with no external definition ends in a time and a process id. Returns such an id
// with `seed` in their place, as later versions write it.
[[nodiscard]] std::optional<std::string> seeded_module_id(const std::string& id, std::uint32_t seed);

}  // namespace cuimg::nvcc
