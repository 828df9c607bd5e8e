#include "launcher/compile/run_plan.hpp"

#include <algorithm>
#include <array>
#include <future>

#include "foundation/process/process.hpp"
#include "launcher/compile/host_compile.hpp"
#include "launcher/nvcc/dependencies.hpp"
#include "launcher/nvcc/embedded_fatbin.hpp"
#include "launcher/shorten/shortcut.hpp"

namespace cuimg {
namespace {

using nvcc::Step;
using Kind = Step::Kind;

// With one of these, a tool writes the working folder into its output.
constexpr std::array debug_flags{"-g", "--debug_mode", "--device-debug", "-generate-line-info", "--generate-line-info"};

ToolCall tool_call(const Step& step) { return {step.argv.front(), step.argv}; }

Includes includes_of(const nvcc::Words& preprocessed_files) {
  Includes includes;
  for (const auto& file : preprocessed_files) {
    includes.read(file, Session::scratch());
  }
  return includes;
}

class PlanRun {
public:
  PlanRun(Session& session, const nvcc::Call& call, const nvcc::Plan& plan, std::uint32_t seed)
      : m_session{session},
        m_call{call},
        m_plan{plan},
        m_seed{seed},
        m_cache{session},
        m_jobs(plan.steps.size()),
        m_ends(plan.steps.size()) {}

  CompileResult run() {
    auto key = CompileCache::new_key("nvcc call");
    const auto search =
        m_cache.is_on() && !m_call.links() && m_call.inputs().size() == 1 ? describe(key) : std::nullopt;
    return m_cache.run_call(key, search, results(), [&](Includes& includes) {
      const int status = m_session.config().shortcuts && shorten::Shortcut::fits(m_plan) ? try_shortcut() : run_steps();
      for (const auto& step : m_plan.steps) {
        if (search && status == 0 && step.kind == Kind::preprocess) {
          m_includes.read(step.outputs.front(), Session::scratch());
        }
      }
      includes = std::move(m_includes);
      return status;
    });
  }

private:
  [[nodiscard]] std::vector<fs::path> results() const {
    std::vector<fs::path> files;
    for (const auto& step : m_plan.steps) {
      std::ranges::copy_if(step.outputs, std::back_inserter(files),
                           [](const auto& file) { return !file.starts_with(Session::scratch().native()); });
    }
    return files;
  }

  void add_tool(Digest& key, const Step& step) const {
    key.add("argument", step.argv);
    m_cache.add_tool(key, step.argv.front());
    if (step.tool() == "cicc") {
      m_cache.add_tool(key, fs::path{env_var("NVVMIR_LIBRARY_DIR").value_or(".")} / "libdevice.10.bc");
    }
  }

  // The preprocessor runs differ in their macros only, and the host compile seeks in no folder that they do not.
  std::optional<SearchPath> describe(Digest& key) {
    key.add("shortcuts", m_session.config().shortcuts ? "on" : "off");
    key.add("warnings", m_plan.warnings).add("seed", std::to_string(m_seed));
    key.add("-MT", m_call.values({"-MT"})).add("-MP", m_call.values({"-MP"})).add("-MMD", m_call.values({"-MMD"}));
    for (const auto& step : m_plan.steps) {
      key.add("output", step.outputs);
      if (step.kind != Kind::dependencies) {
        add_tool(key, step);
      }
    }
    const auto& first = m_plan.steps.front();
    const HostCall preprocessor{{first.argv.begin() + 1, first.argv.end()}};
    return preprocessor.odd_option() ? std::nullopt : HostCompile{m_session, m_cache, tool_call(first)}.describe(key);
  }

  // A file that once needed the plain steps, and passed them, goes straight to them.
  int try_shortcut() {
    auto doubted = CompileCache::new_key("doubted shortcut");
    doubted.add("folder", fs::current_path().native());
    std::ranges::for_each(m_plan.steps, [&](const Step& step) { doubted.add("argument", step.argv); });
    auto reason = m_cache.recall_note(doubted);
    if (!reason) {
      try {
        m_shortcut.emplace();
        const int status = run_steps();
        if (status == 0 && m_shortcut->is_taken()) {
          m_session.events().shortcut(m_session.subject(), "");
        }
        return status;
      } catch (const shorten::Doubt& doubt) {
        reason = doubt.what();
      }
      m_shortcut.reset();
      m_includes = {};
      fs::remove(Session::transcript().front());
      m_session.scheduler().resume();
    }
    const int status = run_steps();
    if (status == 0) {
      m_session.events().shortcut(m_session.subject(), *reason);
      m_cache.keep_note(doubted, *reason);
    }
    return status;
  }

  // The first failure cancels all other steps. Messages keep nvcc's order, and end with that failure's.
  int run_steps() {
    write_file(Session::transcript().back(), m_plan.warnings);
    for (std::size_t index = 0; index < m_ends.size(); ++index) {
      m_ends[index] = std::async(std::launch::async, &PlanRun::run_or_cancel, this, index);
    }
    std::ranges::for_each(m_ends, &std::shared_future<int>::wait);
    for (std::size_t index = 0; index < m_ends.size(); ++index) {
      try {
        const int status = m_ends[index].get();
        transcribe(m_jobs[index]);
        if (status != 0) {
          return status;
        }
      } catch (const Cancelled&) {
        // The step that failed comes later.
      }
    }
    return 0;
  }

  int run_or_cancel(std::size_t index) {
    try {
      const int status = run_step(index);
      if (status != 0) {
        m_session.scheduler().cancel();
      }
      return status;
    } catch (const std::exception&) {
      m_session.scheduler().cancel();
      throw;
    }
  }

  void wait_for(std::size_t index) const {
    if (std::shared_future{m_ends[index]}.get() != 0) {
      throw Cancelled{};
    }
  }

  int run_step(std::size_t index) {
    std::ranges::for_each(m_plan.steps[index].after, [&](auto earlier) { wait_for(earlier); });
    if (!m_shortcut) {
      return run_ready(index, m_plan.steps[index]);
    }
    const auto step = m_shortcut->prepare(m_plan.steps[index]);
    const int status = run_ready(index, step);
    m_shortcut->confirm(step, m_jobs[index], status);
    return status;
  }

  int run_ready(std::size_t index, const Step& step) {
    switch (step.kind) {
      case Kind::preprocess:
        return m_session.scheduler().run(job_for(index, step));
      case Kind::dependencies:
        write_file(step.outputs.front(), dependency_rules(m_call, includes_of(step.inputs), results().back()));
        return 0;
      case Kind::front_end:
        return step.module_id_maker ? run_id_reader(index, step) : run_id_maker(index, step);
      case Kind::back_end:
        return run_tool(index, step);
      case Kind::host_compile:
        return run_host_compile(index, step);
      case Kind::other:
        break;
    }
    // Linking is never cached, and does not make the call's files a miss.
    return m_call.links() ? m_session.scheduler().run(job_for(index, step))
                          : m_cache.run_uncached(job_for(index, step), "a step that is not known");
  }

  int run_host_compile(std::size_t index, const Step& step) {
    const HostCompile compile{m_session, m_cache, tool_call(step)};
    const bool apart = m_session.config().shortcuts && step.is_host_pass() && compile.can_stop_at_assembly() &&
                       nvcc::move_fatbin_to_assembler(m_plan, step);
    const auto& job = job_for(index, step);
    return apart ? compile.run_through_assembly(job, m_includes) : compile.run(job, m_includes);
  }

  int run_id_maker(std::size_t index, const Step& step) {
    const int status = run_tool(index, step);
    const bool made = status == 0 && fs::exists(step.module_id_file);
    const auto seeded = made ? nvcc::seeded_module_id(read_file(step.module_id_file), m_seed) : std::nullopt;
    if (!seeded) {
      return status;
    }
    write_file(step.module_id_file, *seeded);
    return run_tool(index, reading_module_id(step));
  }

  // With a seed, every front end nearly always comes to the same id. So it need not wait for the step that makes the
  // id, only compare afterwards.
  int run_id_reader(std::size_t index, const Step& step) {
    const auto guess = step.outputs.front() + ".module_id";
    if (m_call.has({"-frandom-seed"})) {
      if (const int status = run_tool(index, making_module_id(step, guess)); status != 0) {
        return status;
      }
    }
    wait_for(*step.module_id_maker);
    return digest_of_file(guess) == digest_of_file(step.module_id_file) ? 0 : run_tool(index, reading_module_id(step));
  }

  int run_tool(std::size_t index, const Step& step) {
    auto key = CompileCache::new_key("nvcc step");
    if (m_cache.is_on()) {
      add_tool(key, step);
      const bool debug = std::ranges::find_first_of(step.argv, debug_flags) != step.argv.end();
      key.add("folder", debug ? fs::current_path().native() : "");
      std::ranges::for_each(step.inputs, [&](const auto& input) { key.add_file("input", input); });
    }
    return m_cache.run_step(job_for(index, step), key, {step.outputs.begin(), step.outputs.end()});
  }

  const CompileJob& job_for(std::size_t index, const Step& step) {
    return m_jobs[index] = m_session.job(step.tool(), step.arch, tool_call(step));
  }

  Session& m_session;
  const nvcc::Call& m_call;
  const nvcc::Plan& m_plan;
  std::uint32_t m_seed;
  CompileCache m_cache;
  Includes m_includes;
  std::optional<shorten::Shortcut> m_shortcut;
  std::vector<CompileJob> m_jobs;               // by step: the one whose messages count
  std::vector<std::shared_future<int>> m_ends;  // by step: its exit status
};

}  // namespace

CompileResult run_plan(Session& session, const nvcc::Call& call, const nvcc::Plan& plan, std::uint32_t seed) {
  for (const auto& [name, value] : plan.environment) {
    setenv(name.c_str(), value.c_str(), 1);
  }
  if (const auto& config = session.config(); config.shortcuts) {
    setenv("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1", 0);  // for the tools that use malloc(), as cudafe++ does
    setenv("LD_PRELOAD", config.preload.c_str(), 0);
  }
  return PlanRun{session, call, plan, seed}.run();
}

}  // namespace cuimg
