#include "build/context/build_log.hpp"

#include "support/sample_lock.hpp"
#include "support/support.hpp"

using namespace cuimg;
using Catch::Contains;

namespace {

Finding cause_in(const std::string& output) {
  const TempDir folder;
  write_file(folder / "log", output);
  return cause_of_failure(folder / "log", output, test::sample_lock(), "podman");
}

}  // namespace

TEST_CASE("the log keeps an engine's lines, but no login and no passing figure") {
  const TempDir folder;
  Progress quiet;
  BuildLog log{folder / "log", quiet};
  log.take("cuimg: stage Compiling");
  log.take("cuimg: tick 50% 1 of 2 files");
  log.take("fetching https://me:hunter2@example.org/a");
  CHECK_THAT(read_file(log.file()),
             Contains("Compiling") && Contains("example.org/a") && !Contains("hunter2") && !Contains("1 of 2"));
}

TEST_CASE("a failed step is blamed on what its log shows") {
  CHECK(cause_in("nvcc fatal   : Unsupported gpu architecture 'compute_37'\n").id == "unsupported-arch");
  CHECK(cause_in("Hash mismatch for `torch==2.11.0`\n").id == "hash-mismatch");
  CHECK(cause_in("cuimg: cannot load: ext._C: undefined symbol: f\n").id == "import-failed");
  CHECK(cause_in("UserWarning: Error 34: CUDA driver is a stub library\ncuimg: cannot load: ext: NameError: x\n").id ==
        "import-failed");
  CHECK(cause_in("").message == "podman failed");
}
