#include "inputs/packages/torch_index.hpp"

#include "foundation/process/process.hpp"
#include "foundation/text/text.hpp"
#include "net/fetch/python_index.hpp"

namespace cuimg {

std::string torch_index_url() { return env_var("CUIMG_TORCH_INDEX").value_or(torch_index); }

TorchBuilds ask_torch_builds(Report& report) {
  Http http{false};
  const auto settings = pip_settings();
  std::vector<std::string> names;
  for (const auto& file : project_files("torch", settings, http)) {
    if (!file.yanked) {
      names.push_back(file.name);
    }
  }
  try {
    for (const auto& file :
         settings.no_index ? std::vector<IndexFile>{} : index_files("torch", torch_index_url(), http)) {
      if (!file.yanked && text::contains(file.name, "+")) {  // its plain wheels are for the CPU
        names.push_back(file.name);
      }
    }
  } catch (const Error& error) {
    if (error.code() != ExitCode::unavailable) {
      throw;
    }
    report.add({.id = "not-checked",
                .severity = Severity::warning,
                .message = "the matrix has only the flavours of torch in pip's indexes: " + error.finding().message,
                .fix = "set CUIMG_TORCH_INDEX to a mirror of PyTorch's index"});
  }
  return torch_builds_of(names);
}

}  // namespace cuimg
