#include "launcher/nvcc/embedded_fatbin.hpp"

#include <fmt/core.h>

#include <fstream>

namespace cuimg::nvcc {
namespace {

constexpr std::string_view numbers_start = "\".quad ";
constexpr std::string_view numbers_end = R"(\n")";
constexpr std::string_view declaration = "extern const unsigned long long fatbinData[";

std::optional<std::string> embedded_fatbin(const Plan& plan, const Step& host_pass) {
  const auto name = source_stem(host_pass.inputs.back()) + ".fatbin.c";
  for (const auto& step : plan.steps) {
    for (const auto& output : step.outputs) {
      if (fs::path{output}.filename() == name) {
        return output;
      }
    }
  }
  return std::nullopt;
}

}  // namespace

bool move_fatbin_to_assembler(const Plan& plan, const Step& host_pass) {
  const auto file = embedded_fatbin(plan, host_pass);
  if (!file) {
    return false;
  }
  std::ifstream lines{*file};
  std::ofstream numbers{*file + ".s"};
  std::string rest;
  int runs_of_numbers = 0;
  bool in_numbers = false;
  for (std::string line; std::getline(lines, line);) {
    const bool were_numbers = std::exchange(in_numbers, line.starts_with(numbers_start) && line.ends_with(numbers_end));
    if (!in_numbers) {
      rest += line.starts_with(declaration) ? fmt::format("{}];\n", declaration) : line + '\n';
      continue;
    }
    numbers << std::string_view{line}.substr(1, line.size() - 1 - numbers_end.size()) << '\n';
    if (!were_numbers) {
      rest += fmt::format(R"(".include \"{}.s\"\n"{})", *file, '\n');
      ++runs_of_numbers;
    }
  }
  if (!numbers.flush() || !lines.eof() || runs_of_numbers != 1) {
    return false;
  }
  replace_file(*file, rest);
  return true;
}

}  // namespace cuimg::nvcc
