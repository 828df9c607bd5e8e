#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "foundation/files/digest.hpp"
#include "launcher/compile/session.hpp"
#include "launcher/objcache/manifest.hpp"
#include "launcher/objcache/store.hpp"

namespace cuimg {

// The cache as one compiler call uses it, at two levels. The whole call is found by a manifest, with no tool run.
// Failing that, each step is found by its own inputs.
class CompileCache {
public:
  explicit CompileCache(Session& session);

  [[nodiscard]] bool is_on() const { return m_store.has_value(); }

  // A key that holds the cache's format and the variables that all tools heed.
  [[nodiscard]] static Digest new_key(std::string_view purpose);

  // Adds the content of a program, sought in PATH, or of another of the toolchain's files.
  void add_tool(Digest& key, const fs::path& tool) const;

  // Restores `outputs` and the job's messages, or runs it and, if `still_valid()` then, keeps them.
  int run_step(
      const CompileJob& job, const Digest& key, std::vector<fs::path> outputs,
      const std::function<bool()>& still_valid = [] { return true; });

  int run_uncached(const CompileJob& job, const std::string& obstacle);

  // Restores `outputs` and the transcript, or does `work`, which names the files it read and returns an exit status.
  // With no `search` path there is no manifest, and `work` is always done.
  CompileResult run_call(Digest& key, const std::optional<SearchPath>& search, std::vector<fs::path> outputs,
                         const std::function<int(Includes&)>& work);

  // A line of text that the cache holds for later builds.
  [[nodiscard]] std::optional<std::string> recall_note(const Digest& key) const;
  void keep_note(const Digest& key, const std::string& note) const;

  // When the call began. A file that is written later may not be what the compiler saw.
  [[nodiscard]] std::uint64_t began() const { return m_began; }

private:
  [[nodiscard]] bool restore(const std::string& key, const std::vector<fs::path>& files) const;
  void keep(const std::string& key, const std::vector<fs::path>& files) const;
  [[nodiscard]] std::optional<std::string> restore_call(const std::string& key, const SearchPath& search,
                                                        const std::vector<fs::path>& outputs) const;

  Session& m_session;
  std::optional<ObjectStore> m_store;
  std::uint64_t m_began = now();
  std::atomic<bool> m_compiled = false;
  std::string m_obstacle;  // set by host compiles and links, of which one runs at a time
};

}  // namespace cuimg
