#pragma once

#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "launcher/schedule/scheduler.hpp"

namespace cuimg {

// Appends what one compiler call does to events.jsonl, which all launchers of a build share. See docs/reference.md.
class EventLog {
public:
  explicit EventLog(const fs::path& state) : m_path{state / "events.jsonl"} {}

  void start(const std::vector<std::string>& files);
  void step(const CompileJob& job, const Attempt& attempt);
  void cached_step(const CompileJob& job);

  // Ends the files that start() named. `miss` says why the cache did not have them, and is empty for a hit.
  void done(int status, const std::string& miss);

  // The call as the build made it, and one line of what it `said`, for `cuimg shell`.
  void failed(const std::vector<std::string>& argv, const std::string& said);

  // Digests of what the call wrote.
  void made(const std::string& file, const std::set<std::string>& outputs, const std::set<std::string>& fatbins);

  // The file was compiled from a shortened text, unless there is a `doubt`.
  void shortcut(const std::string& file, const std::string& doubt);

  void replaced(const std::string& what, const std::string& file, const std::vector<std::string>& words);
  void used(const std::string& key);  // of an entry of the cache that the call read or wrote
  void left(const std::string& output);
  void passed_through(const std::string& reason);

private:
  fs::path m_path;
  std::vector<std::string> m_files;
  std::uint64_t m_begin = now();
  std::mutex m_mutex;
  std::uint64_t m_busy = 0;  // microseconds, summed over the steps
  std::uint64_t m_peak = 0;
};

}  // namespace cuimg
