#include "release/cluster/slurm.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include "foundation/files/sha256.hpp"
#include "foundation/files/staged_folder.hpp"
#include "foundation/process/process.hpp"
#include "foundation/report/bad_usage.hpp"
#include "foundation/text/text.hpp"
#include "release/cluster/words.hpp"
#include "release/nightly/nightly.hpp"

namespace cuimg {
namespace {

const std::vector<std::string> slurm_scripts{"build.sh", "smoke.sh", "publish.sh", "submit.sh"};

// No cell's folder begins like this.
fs::path scripts_folder(const SlurmOptions& options) {
  return fs::weakly_canonical(fs::absolute(options.output) / "_slurm");
}

// Tells the jobs of one work folder from all others in the queue.
std::string job_tag(const SlurmOptions& options) { return sha256(scripts_folder(options).native()).substr(0, 8); }

std::string sbatch_words(const std::string& partition, const std::optional<std::vector<std::string>>& options) {
  std::vector<std::string> words;
  if (!partition.empty()) {
    words.push_back("--partition=" + partition);
  }
  for (const auto& option : options.value_or(std::vector<std::string>{})) {
    require_usage(RE2::FullMatch(option, "[a-z][a-z-]+(=.*)?"), fmt::format("'{}' is not an option of sbatch", option),
                  "write a long option without its dashes, such as time=4:00:00");
    words.push_back("--" + option);
  }
  return shell_words(words);
}

TemplateValues slurm_values(const SlurmOptions& options, const std::vector<PlannedCell>& cells) {
  std::vector<std::string> arms;
  arms.reserve(cells.size());
  for (const auto& cell : cells) {
    arms.push_back(fmt::format("  {}) set --{} ;;", arms.size(), shell_words({cell.recipe, cell.cell, cell.folder})));
  }
  auto values = job_values(options.nightly);
  values.insert({{"cwd", shell_words({fs::current_path()})},
                 {"program", shell_words({fs::read_symlink("/proc/self/exe")})},
                 {"output", text::shell_quote(require_plain(scripts_folder(options).parent_path()))},
                 {"tag", job_tag(options)},
                 {"cells", text::join(arms, "\n")},
                 {"last_task", std::to_string(cells.size() - 1)},
                 {"cpu_flags", sbatch_words(options.cpu_partition, options.cpu_options)},
                 {"gpu_flags", sbatch_words(options.gpu_partition, options.gpu_options)},
                 {"smoke", when(!options.gpu_partition.empty())}});
  return values;
}

void check_slurm_options(const SlurmOptions& options) {
  check_cluster_nightly(options.nightly, !options.gpu_partition.empty(), "--gpu-partition");
  const auto folder = scripts_folder(options).string();
  require_usage(folder.find_first_of("%\\") == std::string::npos,
                "Slurm would expand a filename pattern in the path " + folder,
                "name a folder with -o whose path has no % and no backslash");
  slurm_values(options, {});  // which refuses what it cannot quote
  const OutputFolder output{folder};
  output.require_replaceable(slurm_scripts);
  output.require_replaceable({"publish.log"});
}

void require_idle_slurm(const SlurmOptions& options) {
  if (!find_program("sbatch")) {
    throw Error{ExitCode::unavailable, "no-slurm", "there is no sbatch on this machine",
                "run this on a login node, or pass --no-submit"};
  }
  const auto last_job = "--name=cuimg-publish-" + job_tag(options);
  const auto queued = run_checked({.argv = {"squeue", "--noheader", "--format=%i", last_job}}, "slurm-refused",
                                  "check that the cluster is up");
  if (!queued.empty()) {
    throw Error{ExitCode::failed, "slurm-busy",
                fmt::format("an earlier nightly run is using {} until job {} ends", options.output, text::trim(queued)),
                "wait for it, cancel its jobs, or name another folder with -o"};
  }
}

fs::path write_slurm_scripts(const SlurmOptions& options, const std::vector<PlannedCell>& cells) {
  const auto folder = scripts_folder(options);
  const auto values = slurm_values(options, cells);
  OutputFolder output{folder};
  output.clear();
  StagedFolder staged{output};
  for (const auto& name : slurm_scripts) {
    write_file(staged.path() / name, fill_template("lib/release/cluster/data/slurm/" + name + ".in", values), true);
  }
  staged.publish("");
  return folder / "submit.sh";
}

void submit_slurm_jobs(const fs::path& script, Report& report) {
  const auto printed = run_checked({.argv = {"sh", script}}, "slurm-refused",
                                   "check the partitions, and the options that were given for sbatch");
  for (const auto& line : text::split(printed, "\n")) {
    const auto words = text::split(line, " ");
    report.results.jobs->push_back({words.at(0), words.at(1)});
    report.say(fmt::format("{:8} job {}", words.at(0), words.at(1)));
  }
  report.say("The publish job writes the result to " + (script.parent_path() / "publish.log").string());
}

// With no wheel to publish, the last phase still enters the run into the index, and finishes for a killed one.
void close_here(NightlyOptions options, Report& report, Progress& progress) {
  options.phase = Phase::publish;
  Report closed;
  run_nightly(options, closed, progress);
  if (has_error(closed.findings()) && !has_error(report.findings())) {
    report.fail({closed.exit_code(), closed.findings().front()});
  }
}

}  // namespace

void run_on_slurm(const SlurmOptions& options, Report& report, Progress& progress) {
  report.results.jobs.emplace();
  check_slurm_options(options);
  if (!options.only_write) {
    require_idle_slurm(options);
  }
  auto plan = plan_options(options.nightly);
  plan.host.output = options.output;
  run_nightly(plan, report, progress);
  const auto cells = cells_with_work(report.results);
  if (cells.empty()) {
    report.say("Every cell is up to date, so there are no jobs.");
    if (!options.only_write) {
      close_here(plan, report, progress);
    }
    return;
  }
  const auto script = write_slurm_scripts(options, cells);
  report.results.script = script.string();
  if (options.only_write) {
    report.say("To submit the jobs, run " + text::shell_quote(script.string()));
  } else {
    submit_slurm_jobs(script, report);
  }
}

}  // namespace cuimg
