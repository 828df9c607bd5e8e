#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

// What commands report besides findings. A member's name is its JSON key, and an absent member has no key. json.cpp
// lists the members of each struct, so a new one needs a word there.
namespace cuimg::result {

using Strings = std::vector<std::string>;

struct GpuCode {
  Strings archs;
  std::size_t fatbins = 0;
  Strings cards;
  Strings ptx_cards;
  std::string least_driver;  // empty when nothing in the wheel tells
};

struct Wheel {
  std::string path;
  std::string sha256;
  std::optional<GpuCode> code;  // of an audited wheel
  std::string gpu;              // these three: of a published wheel
  std::string effect;
  std::string index_url;
  std::optional<bool> yanked;
  std::string cell;
};

struct Image {
  std::string name;
  std::string digest;   // of a built image
  std::string effect;   // of a published image
  std::string archive;  // the path of its OCI archive
};

struct Stack {
  std::string cuda;
  std::string python;
  std::string torch;
};

struct Cache {
  std::size_t hits = 0;
  std::size_t misses = 0;
  std::size_t step_hits = 0;

  bool operator==(const Cache&) const = default;
};

struct SharedCache {
  std::uint64_t pulled = 0;
  std::uint64_t pulled_bytes = 0;
  std::uint64_t pushed = 0;
  std::uint64_t pushed_bytes = 0;
};

struct Compile {
  struct File {
    std::string file;
    double seconds = 0;
    std::int64_t memory = 0;
  };
  struct Step {
    std::string file;
    std::string step;
    double seconds = 0;
  };

  std::size_t files = 0;
  std::size_t passed_through = 0;
  std::size_t retries = 0;
  double seconds = 0;
  std::int64_t peak_memory = 0;
  std::vector<File> slowest;
  std::vector<File> largest;
  std::vector<Step> critical_path;
  std::map<std::string, Strings> missed;  // files by the reason
  std::size_t shortened = 0;
  std::map<std::string, Strings> doubted;                           // files by the reason
  std::map<std::string, std::map<std::string, double>> seconds_of;  // by file and tool
};

// What a smoke bundle's result.json holds besides the verdict.
struct GpuRun {
  struct Wheel {
    std::string name;
    std::string sha256;
  };
  struct Steps {
    std::string kernel;
    std::string load;
    std::string script;
  };

  std::vector<Wheel> wheels;
  std::string card;
  std::string capability;
  std::string driver;
  Steps steps;
  std::size_t fatbins = 0;
  std::size_t kernels = 0;
  std::size_t skipped = 0;
  std::string problem;
};

struct Smoke {
  std::string gpu = "pending";  // or "passed", "failed", "partial"
  std::optional<GpuRun> run;
  std::optional<Strings> imported;  // by the build, with no GPU
};

struct Comparison {
  std::string wheels;
  std::string image;
};

struct MovedPin {
  std::string kind;
  std::string name;
  std::string from;
  std::string to;
  std::string cell;
};

struct CellName {
  std::string name;
  std::map<std::string, std::string> keys;
};

struct MatrixCell {
  struct Cause {
    std::string id;
    std::string reason;
    std::string fix;
  };

  std::string name;
  std::map<std::string, std::string> keys;
  std::string platform;
  std::string status;
  std::optional<Cause> cause;  // of a cell that failed or was left out
  std::optional<Stack> stack;
  std::optional<Image> image;
  std::optional<Cache> cache;
  std::optional<Comparison> compared;
  std::string shard;
};

struct SmokeCell {
  std::string folder;
  Smoke smoke;
};

struct NightlyCell {
  std::string recipe;  // the file
  std::string name;
  std::string cell;
  std::string folder;
  std::string platform;
  std::string state;
  std::string date;
  std::string cause;
};

struct Nightly {
  std::string recipe;  // its name
  std::string date;
  std::string inputs;
};

struct Job {
  std::string phase;
  std::string id;
};

struct Check {
  std::string name;
  std::string status;
  std::string detail;
};

struct CompileCache {
  struct Build {
    std::string name;
    std::uint64_t hits = 0;
    std::uint64_t misses = 0;
    std::map<std::string, std::string> missed;  // reasons by file, in the last compile
  };

  std::uint64_t bytes = 0;
  std::uint64_t limit = 0;
  std::uint64_t entries = 0;
  std::uint64_t hits = 0;
  std::uint64_t misses = 0;
  std::vector<Build> builds;
};

// Each command fills the members that concern it. An empty string is absent too.
struct All {
  // build, audit, smoke, reproduce
  std::optional<std::vector<Wheel>> wheels;
  std::optional<std::vector<Wheel>> artifacts;  // their archives
  std::optional<Image> image;
  std::optional<CellName> cell;
  std::optional<Stack> stack;
  std::string engine;
  std::optional<Cache> cache;
  std::optional<SharedCache> shared_cache;
  std::optional<Compile> compile;
  std::string shard;
  std::optional<Smoke> smoke;
  std::optional<Comparison> compared;

  // A report has at most one of the three lists of cells, under the key `cells`.
  std::optional<std::vector<MatrixCell>> matrix_cells;
  std::optional<std::vector<SmokeCell>> smoke_cells;
  std::optional<std::vector<NightlyCell>> nightly_cells;
  std::optional<Strings> matrix;  // the names of all cells, chosen or not

  // lock
  std::string lock;
  std::optional<std::vector<MovedPin>> moved;

  // publish, nightly, slurm
  std::optional<bool> dry_run;
  std::optional<Nightly> nightly;
  std::optional<std::vector<Image>> images;  // the tags that a nightly has set
  std::optional<Strings> dropped;
  std::optional<std::vector<Job>> jobs;

  // cache
  std::string home;
  std::optional<std::map<std::string, std::uint64_t>> bytes;
  std::optional<CompileCache> compile_cache;
  std::optional<Strings> removed_images;
  std::optional<std::uint64_t> freed;
  std::optional<std::size_t> imported;

  // doctor, shell
  std::optional<std::vector<Check>> checks;
  std::optional<int> status;

  // What a command wrote or printed.
  std::string archive;
  std::string context;
  std::string dockerfile;
  std::string page;
  std::string recipe;
  std::string script;
  std::string workflow;
  std::string schema;  // JSON text, which a report holds as an object
};

}  // namespace cuimg::result
