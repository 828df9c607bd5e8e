#include "launcher/shorten/shortcut.hpp"

#include <malloc.h>

#include <algorithm>
#include <array>

#include "foundation/text/text.hpp"
#include "launcher/shorten/device_text.hpp"

namespace cuimg::shorten {
namespace {

using nvcc::Step;

constexpr std::string_view short_suffix = ".short.ii";

// cudafe++ gives each kernel template a wrapper with this body, and cicc specialises it for the instances that it has
// compiled. So the host compiler instantiates the body only for a kernel that is missing.
constexpr std::string_view launch_of_nothing = "::cudaLaunchKernel(0, 0, 0, 0, 0, 0);";
constexpr std::string_view refusal =
    R"(struct cuimg_any {}; static_assert(sizeof(cuimg_any) == 0, "cuimg_no_kernel");)";

bool is_device_pass(const Step& step) { return step.kind == Step::Kind::front_end && step.tool() == "cicc"; }

// Debugging information and link-time code hold the names of temporaries, which are counted through the whole text.
bool records_names(const std::string& flag) {
  constexpr std::array of_cicc{"--debug_mode", "--device-debug", "-olto", "-lto", "--emit-optix-ir"};
  return (flag.starts_with("-g") && flag != "-g0" && flag != "-generate-line-info") || flag.starts_with("-flto") ||
         std::ranges::count(of_cicc, flag) > 0;
}

}  // namespace

// No budget counts the launcher's own memory, so each thread's heap must give back the room of a text.
Shortcut::Shortcut() { mallopt(M_TRIM_THRESHOLD, 1 << 20); }

bool Shortcut::fits(const nvcc::Plan& plan) {
  const auto is_plain = [](const Step& step) {
    return !(is_device_pass(step) || step.is_host_pass()) || std::ranges::none_of(step.argv, records_names);
  };
  return std::ranges::any_of(plan.steps, &Step::is_host_pass) && std::ranges::all_of(plan.steps, is_plain);
}

void Shortcut::shorten_input(Step& step) {
  auto& input = step.inputs.at(0);
  if (auto shortened = without_host_code(read_file(input))) {
    const auto file = input + std::string{short_suffix};
    write_file(file, shortened->text);
    if (shortened->has_kernel_template) {
      m_with_kernel_templates.insert(nvcc::source_stem(input));
    }
    std::ranges::replace(step.argv, input, file);
    input = file;
    m_orders.insert_or_assign(file, std::move(shortened->order));
  }
}

void Shortcut::require_stubs(const std::string& host_text) const {
  const auto text = read_file(host_text);
  if (text::contains(text, launch_of_nothing)) {
    fs::remove(host_text);
    write_file(host_text, text::replace_all(text, launch_of_nothing, refusal));
  } else if (m_with_kernel_templates.contains(nvcc::source_stem(host_text))) {
    throw Doubt{"this toolkit's wrappers of kernels are not known"};
  }
}

Step Shortcut::prepare(Step step) {
  const std::lock_guard lock{m_mutex};
  if (is_device_pass(step)) {
    shorten_input(step);
  } else if (step.is_host_pass() && !m_orders.empty()) {
    require_stubs(step.inputs.back());
  } else {
    return step;
  }
  malloc_trim(0);
  return step;
}

void Shortcut::confirm(const Step& step, const CompileJob& job, int status) const {
  if (step.is_host_pass() && is_taken() && status != 0) {
    throw Doubt{text::contains(read_file(job.err), "cuimg_no_kernel") ? "a kernel was missing"
                                                                      : "the host pass failed"};
  }
  if (!is_device_pass(step) || !step.inputs.front().ends_with(short_suffix)) {
    return;
  }
  if (status != 0) {
    throw Doubt{"the device pass failed"};
  }
  if (is_torch_header(read_file(job.out) + read_file(job.err))) {
    throw Doubt{"a message names a header of torch"};
  }
  for (const auto& output : step.outputs) {
    if (output.ends_with(".ptx")) {
      confirm_code(step.inputs.front(), output);
    }
  }
}

void Shortcut::confirm_code(const std::string& input, const std::string& ptx) const {
  const std::lock_guard lock{m_mutex};
  const auto code = read_file(ptx);
  if (text::contains(code, emptied_mark)) {
    throw Doubt{"device code calls a function that was emptied"};
  }
  if (m_orders.at(input).may_differ(code)) {
    throw Doubt{"the device code might be in another order"};
  }
}

bool Shortcut::is_taken() const {
  const std::lock_guard lock{m_mutex};
  return !m_orders.empty();
}

}  // namespace cuimg::shorten
