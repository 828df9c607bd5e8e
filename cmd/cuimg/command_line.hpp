#pragma once

#include <memory>
#include <span>
#include <vector>

#include "command.hpp"
#include "usage/usage.hpp"

namespace CLI {
class App;
}

namespace cuimg {

// The flags that every command takes.
struct OutputFlags {
  bool json = false;
  bool quiet = false;
  bool verbose = false;
};

// The one definition of the command line, as CLI11 holds it: for parsing, and for describing to the shells and man.
class CommandLine {
public:
  explicit CommandLine(std::span<char*> argv = {});
  ~CommandLine();

  // The command to run, or null after printing the help or the version. Throws `bad-usage`.
  [[nodiscard]] Command* parse();

  [[nodiscard]] const OutputFlags& output() const { return m_output; }
  [[nodiscard]] usage::Program describe() const;

private:
  [[nodiscard]] Error usage_error(const std::string& complaint) const;

  std::span<char*> m_argv;
  OutputFlags m_output;
  std::vector<std::unique_ptr<Command>> m_commands = all_commands();
  std::unique_ptr<CLI::App> m_app;
  Command* m_chosen = nullptr;
};

}  // namespace cuimg
