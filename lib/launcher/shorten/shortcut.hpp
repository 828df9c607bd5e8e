#pragma once

#include <map>
#include <mutex>
#include <set>
#include <stdexcept>

#include "launcher/nvcc/plan.hpp"
#include "launcher/schedule/scheduler.hpp"
#include "launcher/shorten/order.hpp"

namespace cuimg::shorten {

// Says why a shortened compile may differ from the plain one, which must then be run.
struct Doubt : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Gives cicc a shortened text, in the steps of one nvcc call, and proves that nothing was lost. All that can throw a
// Doubt does so before the object is written. Any thread may call it.
class Shortcut {
public:
  Shortcut();

  // Whether the plan has the steps that the proof needs, and records nothing of what is taken out.
  [[nodiscard]] static bool fits(const nvcc::Plan& plan);

  // The step as it is to run. For the host compile, it changes the text so that a kernel which the host code uses and
  // the device code lacks is an error.
  [[nodiscard]] nvcc::Step prepare(nvcc::Step step);

  // Judges a prepared step that has ended.
  void confirm(const nvcc::Step& step, const CompileJob& job, int status) const;

  [[nodiscard]] bool is_taken() const;

private:
  void shorten_input(nvcc::Step& step);
  void confirm_code(const std::string& input, const std::string& ptx) const;
  void require_stubs(const std::string& host_text) const;

  mutable std::mutex m_mutex;                     // also keeps to one text in memory
  std::map<std::string, Order> m_orders;          // by the file of the shortened text
  std::set<std::string> m_with_kernel_templates;  // the sources' stems
};

}  // namespace cuimg::shorten
