#pragma once

#include <variant>

#include "launcher/compile/cache.hpp"
#include "launcher/compile/host_call.hpp"

namespace cuimg {

// One source through gcc or clang, whether a build system or nvcc asks for it.
class HostCompile {
public:
  HostCompile(Session& session, CompileCache& cache, const ToolCall& tool);

  // Adds the call and the compiler's own account of it to the key of a whole call, and returns where it seeks headers.
  // Absent if the compiler does not say.
  [[nodiscard]] std::optional<SearchPath> describe(Digest& key) const;

  [[nodiscard]] std::vector<fs::path> outputs() const;

  // Does `job`, which is this compile, through the cache, and adds the files it read.
  [[nodiscard]] int run(const CompileJob& job, Includes& includes) const;

  // Whether going by way of an assembly file gives the same object, which records no place in the source.
  [[nodiscard]] bool can_stop_at_assembly() const;

  // As run(), for nvcc's host pass. The cache holds the assembly, so what that includes is no part of the key.
  [[nodiscard]] int run_through_assembly(const CompileJob& job, Includes& includes) const;

private:
  // Runs the preprocessor, and gives a key of its text and all that bears on it, or the obstacle to caching.
  [[nodiscard]] std::variant<Digest, std::string> key_of_text(Includes& includes) const;
  [[nodiscard]] ToolCall with(std::vector<std::string> arguments) const;
  [[nodiscard]] ToolCall preprocessor(const fs::path& output) const;
  void add_compiler(Digest& key) const;

  Session& m_session;
  CompileCache& m_cache;
  ToolCall m_tool;
  HostCall m_call;
};

}  // namespace cuimg
