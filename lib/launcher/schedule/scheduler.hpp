#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <string>

#include "launcher/schedule/budget.hpp"
#include "launcher/schedule/child.hpp"

namespace cuimg {

struct CompileJob {
  std::string file;  // what it works on
  std::string tool;  // "cicc"
  std::string arch;  // where the tool runs once for each
  ToolCall call;
  fs::path out;  // get the output streams of the last attempt
  fs::path err;

  [[nodiscard]] std::string step() const { return arch.empty() ? tool : tool + " " + arch; }
};

// One run of a job.
struct Attempt {
  enum class End { exited, put_back, killed, too_large };

  End end = End::exited;
  int status = 0;
  std::uint64_t begin = 0;  // as now() gives it
  std::uint64_t peak = 0;
  std::uint64_t peak_of_all = 0;  // of all the build's jobs together, while it ran
  bool alone = true;
};

// Microseconds since 1970.
[[nodiscard]] std::uint64_t now();

// What Scheduler::run() throws after cancel().
struct Cancelled : std::exception {};

// Runs the jobs of one compiler call, from any number of threads, within the budget of the whole build. The jobs of
// an earlier call go first.
class Scheduler {
public:
  struct Options {
    Budget budget;
    fs::path ledger;  // the folder that the build's launchers share
    fs::path peaks;   // where learned peaks are kept
    std::function<void(const CompileJob&, const Attempt&)> on_attempt;
  };

  explicit Scheduler(Options options) : m_options{std::move(options)} {}

  // Waits for room, runs the job, and runs it again if it was stopped for memory. Returns its exit status. Throws an
  // Error `out-of-memory` if it does not fit even alone.
  int run(const CompileJob& job);

  // Stops all jobs, running or waiting.
  void cancel() { m_cancelled = true; }
  void resume() { m_cancelled = false; }

private:
  Attempt attempt(const CompileJob& job, std::uint64_t need);
  void throw_if_stopped() const;

  Options m_options;
  std::uint64_t m_rank = now();
  std::atomic<bool> m_cancelled = false;
};

}  // namespace cuimg
