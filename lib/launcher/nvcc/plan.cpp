#include "launcher/nvcc/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "foundation/text/text.hpp"
#include "launcher/nvcc/shell_words.hpp"

namespace cuimg::nvcc {
namespace {

using Kind = Step::Kind;

constexpr std::string_view command_mark = "#$ ";
constexpr std::string_view dependency_mark = "-- Filter Dependencies -- > ";
constexpr auto make_id_flag = "--gen_module_id_file";
constexpr auto id_file_flag = "--module_id_file_name";

constexpr std::array output_flags{
    "-o", "-olto", "--gen_c_file_name", "--gen_device_file_name", "--create", "--embedded-fatbin"};
// Their values are written into the output, and not opened.
constexpr std::array naming_flags{"--orig_src_file_name", "--orig_src_path_name", "--include_file_name", "--ident"};

bool has(const auto& words, const std::string& word) { return std::ranges::count(words, word) > 0; }

Kind kind_of(const Words& argv) {
  const auto tool = fs::path{argv.front()}.filename();
  if (tool == "cudafe++" || tool == "cicc") {
    return Kind::front_end;
  }
  if (tool == "ptxas" || tool == "fatbinary") {
    return Kind::back_end;
  }
  if (std::ranges::any_of(argv, [](const auto& word) { return word.ends_with("/crt/link.stub"); })) {
    return Kind::other;  // compiled, but as a part of linking
  }
  return has(argv, "-E") ? Kind::preprocess : has(argv, "-c") ? Kind::host_compile : Kind::other;
}

// Sorts the files that a tool's arguments name. False if one is the user's own, such as an options file for ptxas.
bool find_files(Step& step, const fs::path& scratch) {
  for (std::size_t at = 1; at < step.argv.size(); ++at) {
    const auto& word = step.argv[at];
    const bool joined = word.starts_with('-') && text::contains(word, "=");
    const auto flag = joined ? word.substr(0, word.find('=')) : step.argv[at - 1];
    const auto value = joined ? word.substr(word.rfind('=') + 1) : word;
    if (flag == "-arch") {
      step.arch = value;
    } else if (flag == id_file_flag) {
      step.module_id_file = value;
    } else if (has(output_flags, flag) || (flag == "--stub_file_name" && step.tool() == "cicc")) {
      step.outputs.push_back(value);
    } else if (has(naming_flags, flag) || flag == "--stub_file_name") {
      continue;
    } else if (value.starts_with(scratch.native())) {
      step.inputs.push_back(value);
    } else if (std::error_code too_long;
               (step.kind == Kind::front_end || step.kind == Kind::back_end) && fs::is_regular_file(value, too_long)) {
      return false;
    }
  }
  return true;
}

std::optional<std::size_t> producer(const std::vector<Step>& steps, const std::string& file) {
  const auto found = std::ranges::find_if(steps, [&](const Step& step) { return has(step.outputs, file); });
  return found == steps.end() ? std::nullopt : std::optional{found - steps.begin()};
}

// Host compiles and links read files that their arguments do not name, so they wait for all that comes before.
bool link_to_earlier(Step& step, const std::vector<Step>& earlier) {
  if (step.kind == Kind::host_compile || step.kind == Kind::other) {
    for (std::size_t index = 0; index < earlier.size(); ++index) {
      step.after.push_back(index);
    }
    return true;
  }
  for (const auto& input : step.inputs) {
    const auto index = producer(earlier, input);
    if (!index) {
      return false;
    }
    step.after.push_back(*index);
  }
  if (has(step.argv, make_id_flag)) {
    step.outputs.push_back(step.module_id_file);
  } else if (!step.module_id_file.empty()) {
    step.module_id_maker = producer(earlier, step.module_id_file);
    return step.module_id_maker.has_value();
  }
  return !step.outputs.empty();
}

std::optional<Step> read_step(const std::string& line, const Plan& plan, const fs::path& scratch) {
  if (line.starts_with(dependency_mark)) {
    Step step{.kind = Kind::dependencies, .outputs = {line.substr(dependency_mark.size())}};
    for (const auto& earlier : plan.steps) {
      if (earlier.kind == Kind::preprocess) {
        step.inputs.push_back(earlier.outputs.front());
      }
    }
    return step;
  }
  const auto argv = shell_words(line, plan.environment);
  if (!argv || argv->empty()) {
    return std::nullopt;
  }
  Step step{.kind = kind_of(*argv), .argv = *argv};
  if (step.tool() == "rm") {  // nvcc does this itself, and does not mind a missing file
    step.argv.emplace_back("-f");
  }
  return find_files(step, scratch) ? std::optional{step} : std::nullopt;
}

}  // namespace

std::string Step::tool() const { return kind == Kind::preprocess ? "preprocess" : fs::path{argv.front()}.filename(); }

bool Step::is_host_pass() const {
  return kind == Kind::host_compile && !inputs.empty() && inputs.back().ends_with(".cudafe1.cpp");
}

std::string source_stem(const std::string& file) {
  const auto stem = fs::path{file}.stem().stem();
  return stem.extension().native().starts_with(".compute_") ? stem.stem() : stem;
}

std::optional<Plan> parse_plan(std::string_view dryrun, const fs::path& scratch) {
  Plan plan;
  for (const auto& marked : text::split(dryrun, "\n")) {
    if (!marked.starts_with(command_mark)) {
      plan.warnings += marked + '\n';
      continue;
    }
    const auto line = marked.substr(command_mark.size());
    if (const auto end = line.find_first_of("= \""); end != line.npos && line[end] == '=') {
      plan.environment[line.substr(0, end)] = line.substr(end + 1);
    } else if (auto step = read_step(line, plan, scratch); step && link_to_earlier(*step, plan.steps)) {
      plan.steps.push_back(std::move(*step));
    } else {
      return std::nullopt;
    }
  }
  return plan.steps.empty() ? std::nullopt : std::optional{plan};
}

Step making_module_id(Step step, const std::string& file) {
  const auto flag = std::ranges::find(step.argv, id_file_flag);
  *std::next(flag) = file;
  step.argv.insert(flag, make_id_flag);
  step.outputs.push_back(file);
  return step;
}

Step reading_module_id(Step step) {
  std::erase(step.argv, make_id_flag);
  std::erase(step.outputs, step.module_id_file);
  step.inputs.push_back(step.module_id_file);
  return step;
}

std::optional<std::string> seeded_module_id(const std::string& id, std::uint32_t seed) {
  constexpr std::size_t time_length = 8;
  const auto process = id.rfind('_');
  if (process == id.npos || process <= time_length || !text::to_number(id.substr(process + 1))) {
    return std::nullopt;
  }
  const auto time = process - time_length;
  if (id[time - 1] != '_' || id.find_first_not_of("0123456789abcdef", time) != process) {
    return std::nullopt;
  }
  return fmt::format("{}{:08x}", id.substr(0, time), seed);
}

}  // namespace cuimg::nvcc
