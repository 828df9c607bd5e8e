#include "container/plan/printer.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "foundation/report/error.hpp"
#include "foundation/text/text.hpp"

namespace cuimg {
namespace {

constexpr auto continued = " \\\n    ";

std::string print_comment(const std::string& comment) {
  std::string lines;
  for (const auto& line : text::split(comment, "\r\n")) {
    lines += "# " + line + "\n";
  }
  return lines;
}

std::string in_quotes(std::string value) {
  RE2::GlobalReplace(&value, R"([\\"$])", R"(\\\0)");
  return '"' + value + '"';
}

std::string print_settings(const std::string& instruction, const Settings& settings) {
  std::vector<std::string> pairs;
  for (const auto& [name, value] : settings) {
    pairs.push_back(name + "=" + in_quotes(value));
  }
  return pairs.empty() ? "" : fmt::format("{} {}\n", instruction, text::join(pairs, continued));
}

bool is_plain_path(const std::string& path) { return RE2::FullMatch(path, R"([\w./][\w./+-]*)"); }

[[noreturn]] void refuse_path(const std::string& path) {
  throw Error{ExitCode::bad_input, "invalid-recipe", fmt::format("a Dockerfile cannot name the path '{}'", path),
              "rename it, or use `cuimg render -o DIR`"};
}

std::string print_mount(const Mount& mount) {
  if (!mount.source.empty() && !is_plain_path(mount.source)) {  // the engines differ in how a flag is quoted
    refuse_path(mount.source);
  }
  constexpr std::array kinds{"bind", "cache", "secret", "ssh"};
  auto flag = fmt::format("--mount=type={}", kinds.at(static_cast<std::size_t>(mount.kind)));
  for (const auto& [name, value] : Settings{{"id", mount.id},
                                            {"from", mount.from},
                                            {"source", mount.source},
                                            {"target", mount.target},
                                            {"required", mount.required ? "true" : ""}}) {
    flag += value.empty() ? "" : fmt::format(",{}={}", name, value);
  }
  return flag;
}

std::string print_step(const step::Run& run) {
  std::string mounts;
  for (const auto& mount : run.mounts) {
    mounts += print_mount(mount) + continued;
  }
  const auto commands = run.argv.empty() ? text::join(run.commands, "\n&& ") : nlohmann::json(run.argv).dump();
  return fmt::format("RUN {}{}\n", mounts, text::replace_all(commands, "\n", continued));
}

// Engines read a source as JSON, then as a word with quotes and variables, then as a pattern, which Buildah cannot
// be made to take literally.
std::string print_step(const step::Copy& copy) {
  const auto start = !copy.from.empty() ? "COPY --from=" + copy.from : copy.unpack ? "ADD" : "COPY";
  if (is_plain_path(copy.source)) {
    return fmt::format("{} {} {}\n", start, copy.source, copy.target);
  }
  if (RE2::PartialMatch(copy.source, R"([\[*?\\\x00-\x1f])")) {
    refuse_path(copy.source);
  }
  auto source = copy.source;
  RE2::GlobalReplace(&source, R"([$"' ])", R"(\\\0)");
  return fmt::format("{} {}\n", start, nlohmann::json::array({source, copy.target}).dump());
}

std::string print_step(const step::Pause& /*pause*/) { return ""; }
std::string print_step(const step::Env& env) { return print_settings("ENV", env.values); }
std::string print_step(const step::Label& label) { return print_settings("LABEL", label.values); }
std::string print_step(const step::PrependPath& path) { return fmt::format("ENV PATH=\"{}:$PATH\"\n", path.folder); }
std::string print_step(const step::Arg& arg) { return print_settings("ARG", {{arg.name, arg.value}}); }
std::string print_step(const step::User& user) { return fmt::format("USER {}\n", user.name); }
std::string print_step(const step::Workdir& workdir) {
  return fmt::format("WORKDIR {}\n", is_plain_path(workdir.folder) ? workdir.folder : in_quotes(workdir.folder));
}

std::string print_step(const step::Command& command) {
  return fmt::format("{} {}\n", command.is_entrypoint ? "ENTRYPOINT" : "CMD", nlohmann::json(command.arguments).dump());
}

}  // namespace

std::string print_dockerfile(const Stages& stages, const std::string& header) {
  auto result = print_comment(header);
  for (const auto& stage : stages) {
    result += fmt::format("\n{}FROM {}{} AS {}\n", print_comment(stage.comment),
                          stage.platform.empty() ? "" : "--platform=" + stage.platform + " ", stage.from, stage.name);
    for (const auto& step : stage.steps) {
      result += std::visit([](const auto& typed) { return print_step(typed); }, step);
    }
  }
  return result;
}

}  // namespace cuimg
