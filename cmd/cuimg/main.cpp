#include <CLI/CLI.hpp>
#include <csignal>
#include <span>

#include "command.hpp"
#include "process/interrupt.hpp"
#include "report/version.hpp"
#include "text/text.hpp"

namespace cuimg {
namespace {

class CliArguments : public Arguments {
public:
  CliArguments(CLI::App& app, std::span<char*> argv) : m_app{app}, m_argv{argv} {}

  void positional(const std::string& name, std::string& value, const std::string& help) override {
    m_app.add_option(name, value, help)->required();
  }
  void positionals(const std::string& name, std::vector<std::string>& values, const std::string& help) override {
    m_app.add_option(name, values, help);
  }
  void command_line(const std::string& name, std::vector<std::string>& words, const std::string& help) override {
    // CLI11 reads a word such as "[ -f a,b ]" as a list, so the words are taken as they were typed.
    const auto take = [&words, argv = m_argv](const std::vector<std::string>& given) {
      const auto dashes = std::ranges::find(argv, std::string_view{"--"});
      words = dashes == argv.end() ? given : std::vector<std::string>{dashes + 1, argv.end()};
      return true;
    };
    m_app.add_option(name, take, help)->allow_extra_args()->take_all()->type_name("");
  }
  void option(const std::string& names, std::string& value, const std::string& help) override {
    m_app.add_option(names, value, help)->capture_default_str();
  }
  void flag(const std::string& names, bool& value, const std::string& help) override {
    m_app.add_flag(names, value, help);
  }
  void list_option(const std::string& names, std::optional<std::vector<std::string>>& values,
                   const std::string& help) override {
    const auto take = [&values](std::vector<std::string> given) {
      std::erase(given, "");
      values = std::move(given);
      return true;
    };
    m_app.add_option(names, take, help)->type_size(0, 1)->take_all()->type_name("[NAME]");
  }

private:
  CLI::App& m_app;
  std::span<char*> m_argv;
};

struct Output {
  bool json = false;
  bool quiet = false;
  bool verbose = false;

  [[nodiscard]] Progress::Level level() const {
    return quiet ? Progress::Level::quiet : verbose ? Progress::Level::verbose : Progress::Level::normal;
  }
};

void print(const Report& report, const Output& output) {
  if (output.json) {
    std::cout << report.to_json();
    return;
  }
  for (const auto& finding : report.findings()) {
    if (!output.quiet || finding.severity == Severity::error) {
      std::cerr << to_string(finding);
    }
  }
  std::cout << report.summary();
}

int run_program(int argc, char** argv) {
  CLI::App app{"Builds CUDA extensions into wheels, in containers, on machines with no GPU.", "cuimg"};
  app.set_version_flag("--version", std::string{"cuimg "} + program_version);
  app.require_subcommand(1);
  Output output;
  app.add_flag("--json", output.json, "Print one JSON object on standard output");
  app.add_flag("-q,--quiet", output.quiet, "Show no progress, and errors only");
  app.add_flag("-v,--verbose", output.verbose, "Show the output of every tool");
  app.fallthrough();

  const auto commands = all_commands();
  Command* chosen = nullptr;
  for (const auto& command : commands) {
    const auto help = command->help();
    auto* sub = app.add_subcommand(help.name, help.summary);
    sub->footer("Every command takes --json, -q and -v.\n\nExamples:\n  " + text::join(help.examples, "\n  "));
    sub->callback([&chosen, &command] { chosen = command.get(); });
    CliArguments arguments{*sub, {argv, argv + argc}};
    command->declare(arguments);
  }

  Report report;
  try {
    app.parse(argc, argv);
    chosen->json = output.json;
    Progress progress{output.level()};
    record_failure(report, [&] { chosen->run(report, progress); });
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    output.json = std::find(argv, argv + argc, std::string_view{"--json"}) != argv + argc;
    const auto named = app.get_subcommands();
    const auto command = named.empty() ? "" : named.front()->get_name() + " ";
    report.fail({ExitCode::bad_input, "bad-usage", error.what(), "see `cuimg " + command + "--help`"});
  }
  print(report, output);
  return static_cast<int>(report.exit_code());
}

}  // namespace
}  // namespace cuimg

int main(int argc, char** argv) {
  cuimg::catch_interrupts();
  const int code = cuimg::run_program(argc, argv);
  // Dying of the signal, after the clean-up, lets a calling shell stop too.
  if (const int signal = cuimg::pending_interrupt(); signal != 0) {
    std::cout.flush();
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
  return code;
}
