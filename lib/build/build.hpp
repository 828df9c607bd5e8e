#pragma once

#include "context/context.hpp"
#include "report/report.hpp"

namespace cuimg {

// How a build works with those of other machines.
struct Sharing {
  std::string cache;  // a folder or s3://…; empty for none
  bool read_only = false;
  Shard shard;
};

struct BuildOptions {
  fs::path output;
  fs::path log;
  CompileOptions compile;
  bool make_image = true;
  Sharing sharing;
};

// Compiles, audits, imports, and fills the output folder with all but report.json. A wheel appears there only after
// it has passed, and whole.
void build(Workspace& workspace, const Lock& lock, const BuildOptions& options, Report& report);

}  // namespace cuimg
