#include "build/reproduce/reproduce.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <thread>

#include "build/build.hpp"
#include "build/preflight.hpp"
#include "build/reproduce/compare.hpp"
#include "container/backend/home.hpp"
#include "foundation/process/process.hpp"
#include "foundation/report/json.hpp"

namespace cuimg {
namespace {

// What a comparison needs of a build's report.
struct Built {
  std::vector<fs::path> wheels;
  std::string image;
  std::string engine;
};

Built built_in(const fs::path& folder, const result::All& results) {
  const auto none = std::vector<result::Wheel>{};
  auto files = results.wheels.value_or(none);
  std::ranges::copy(results.artifacts.value_or(none), std::back_inserter(files));
  if (files.empty()) {
    throw Error{ExitCode::bad_input, "file-error", fmt::format("the build in {} made no wheel", folder.string()),
                "build again"};
  }
  Built built{.image = results.image ? results.image->digest : "", .engine = results.engine};
  for (const auto& wheel : files) {
    built.wheels.push_back(folder / fs::path{wheel.path}.filename());
  }
  return built;
}

Built read_built(const fs::path& folder) {
  const auto stored = parse_report(read_file(folder / report_name, largest_report));
  if (!stored) {
    throw Error{ExitCode::bad_input, "file-error", fmt::format("the report in {} is damaged", folder.string()),
                "build again"};
  }
  return built_in(folder, stored->results);
}

// Everything about this process and its children that another person's machine could have otherwise.
class VariedEnvironment {
public:
  VariedEnvironment() : m_umask{umask(0)} {
    umask(m_umask == 077 ? 002 : 077);
    for (const auto& [name, value] : {std::pair{"TZ", "Pacific/Kiritimati"}, {"LC_ALL", "POSIX"}}) {
      m_variables[name] = env_var(name);
      setenv(name, value, 1);
    }
  }

  ~VariedEnvironment() {
    umask(m_umask);
    for (const auto& [name, value] : m_variables) {
      value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
    }
  }

  VariedEnvironment(const VariedEnvironment&) = delete;
  VariedEnvironment& operator=(const VariedEnvironment&) = delete;

private:
  mode_t m_umask;
  std::map<std::string, std::optional<std::string>> m_variables;
};

// Another number of jobs, and never more than the recipe allows.
Jobs vary(Jobs jobs) {
  jobs.max = jobs.max == 0 ? std::thread::hardware_concurrency() + 1 : std::max(1U, jobs.max - 1);
  return jobs;
}

void compare(const Built& first, const Built& second, const Engine& engine, Report& report) {
  if (first.wheels.size() != second.wheels.size()) {
    throw Error{ExitCode::failed, "not-reproducible",
                fmt::format("one build made {} wheels, and the other {}", first.wheels.size(), second.wheels.size()),
                "compare builds of one recipe"};
  }
  for (std::size_t i = 0; i < first.wheels.size(); ++i) {
    const auto differences = compare_wheels(first.wheels[i], second.wheels[i]);
    report.add(differences);
    report.say(fmt::format("{} {}", differences.empty() ? "same   " : "differs", second.wheels[i].filename().string()));
  }
  const bool wheels_are_same = !has_error(report.findings());
  std::string image = "not compared";
  if (!first.image.empty() && first.engine == second.engine && engine.repeats_images()) {
    image = first.image == second.image ? "same" : "differs";
  }
  if (image == "differs" && wheels_are_same) {
    report.add(
        {.id = "not-reproducible",
         .message = fmt::format("the wheel is the same, but the image is {} and was {}", second.image, first.image),
         .fix = "use one release of cuimg and of the engine; a package of `packages.runtime` may write the time as it "
                "installs"});
  }
  report.say(fmt::format("{:7} the image", image));
  report.results.compared = {wheels_are_same ? "same" : "differs", image};
}

// Absent if the build fails. `report` gets its findings then, and else its wheels and its cache's figures.
std::optional<Built> build_once(const Recipe& recipe, Host& host, const LockOptions& lock_options, BuildOptions options,
                                const fs::path& folder, Report& report) {
  options.log = cuimg_home() / "logs" / (full_name(recipe) + "-reproduce.log");
  Report own;
  if (const auto locked = lock_and_check(recipe, host, lock_options, own)) {
    OutputFolder output{folder};
    build(recipe, *locked, host, options, output, own);
  }
  if (has_error(own.findings())) {
    report.add(own.findings());
    return std::nullopt;
  }
  report.results.cache = own.results.cache;
  report.results.wheels = own.results.wheels;
  for (auto& wheel : report.results.wheels.value()) {
    wheel.path = fs::path{wheel.path}.filename();
  }
  return built_in(folder, own.results);
}

}  // namespace

void reproduce(const Recipe& recipe, const HostOptions& options, const fs::path& against, Report& report,
               Progress& progress) {
  at_line(recipe, "platform", [&] { require_host(recipe.platform, "the build"); });
  Host host{options, progress};
  const TempDir folders{cuimg_home() / "tmp"};
  const BuildOptions ordinary{.compile = {.jobs = recipe.jobs}};
  const auto first =
      against.empty() ? build_once(recipe, host, {}, ordinary, folders / "first", report) : read_built(against);
  if (!first) {
    return;
  }
  progress.stage("Building again, with no cache and no shortcuts");
  const VariedEnvironment varied;
  const BuildOptions uncached{.compile = {.jobs = vary(recipe.jobs), .read_cache = false, .shortcuts = false}};
  if (const auto second = build_once(recipe, host, {.frozen = true}, uncached, folders / "second", report)) {
    compare(*first, *second, host.backend.engine(), report);
  }
}

}  // namespace cuimg
