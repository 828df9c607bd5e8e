#include "release/cluster/workflow.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "build/sharedcache/shared_storage.hpp"
#include "foundation/files/signatures.hpp"
#include "foundation/report/bad_usage.hpp"
#include "foundation/text/text.hpp"
#include "release/cluster/words.hpp"
#include "release/publish/destination.hpp"
#include "release/publish/image_tags.hpp"

namespace cuimg {
namespace {

constexpr std::string_view pages_scheme = "pages://";
constexpr auto workflow_mark = "^# Written by `cuimg workflow`";
constexpr std::size_t most_matrix_jobs = 256;  // GitHub's limit

void require_in_repository(const fs::path& file) {
  if (file.is_absolute() || file.lexically_normal().native().starts_with("../") || !fs::is_regular_file(file)) {
    throw bad_usage(fmt::format("'{}' is not a file in this folder", file.string()),
                    "run this in the repository's root, with relative paths to the recipes and to --setup's script");
  }
}

void require_form(const std::string& flag, const std::string& value, const char* pattern, const std::string& example) {
  require_usage(RE2::FullMatch(value, pattern), fmt::format("{} cannot be '{}'", flag, value),
                fmt::format("write, for example, {} {}", flag, example));
}

void check_workflow_flags(const WorkflowOptions& options) {
  require_form("--schedule", options.schedule, R"(([\w*/,-]+ +){4}[\w*/,-]+)", "'17 3 * * *'");
  require_form("--runner", options.runner, ".*[^, ].*", "ubuntu-24.04");
  require_form("--gpu-runner", options.gpu_runner, "|.*[^, ].*", "self-hosted,gpu");
  require_form("--setup", options.setup, ".+", "ci/get-cuimg.sh");
  require_in_repository(options.setup);
}

// Empty for a target of another kind.
std::string pages_branch(const std::string& target) {
  if (!text::lower(target).starts_with(pages_scheme)) {
    return "";
  }
  require_form("--to", target, R"((?i)pages://\w[\w-]*([./][\w-]+)*)", "pages://gh-pages");
  return target.substr(pages_scheme.size());
}

// The names of the recipes. Throws if their cells would not fit in one matrix of jobs.
std::vector<std::string> checked_names(const ClusterNightly& nightly) {
  std::vector<std::string> names;
  std::size_t jobs = 0;
  for (const auto& recipe : nightly.recipes) {
    require_in_repository(recipe);
    const auto cells = load_cells(recipe, nightly.cells);
    names.push_back(cells.front().recipe.name);
    jobs += shard_count(nightly) * std::ranges::count_if(cells, [](const Cell& cell) { return !cell.impossible; });
  }
  if (jobs > most_matrix_jobs) {
    throw Error{ExitCode::bad_input, "limit-exceeded",
                fmt::format("cells times shards make {} jobs, and GitHub's limit is {}", jobs, most_matrix_jobs),
                "write several workflows, each with some of the recipes or with --cell"};
  }
  return names;
}

// JSON is YAML too.
std::string yaml_labels(const std::string& labels) {
  auto list = nlohmann::json::array();
  for (const auto& label : text::split(require_plain(labels), ",")) {
    list.push_back(text::trim(label));
  }
  return list.empty() ? "" : list.dump();
}

}  // namespace

std::string render_workflow(const WorkflowOptions& options) {
  auto nightly = options.nightly;
  const auto branch = pages_branch(nightly.target);
  if (!branch.empty()) {
    nightly.target = "../cuimg+index";  // beside the checkout, whose name can have no +
  }
  check_cluster_nightly(nightly, !options.gpu_runner.empty(), "--gpu-runner");
  check_workflow_flags(options);

  const auto kind = parse_destination(nightly.target).kind;
  std::vector<int> shard_numbers(shard_count(nightly));
  std::iota(shard_numbers.begin(), shard_numbers.end(), 1);
  const auto registry = nightly.images.empty() ? "" : nightly_repository(nightly.images, "any").registry;
  const bool is_githubs = registry == "ghcr.io";  // which takes the job's own token
  auto values = job_values(nightly);
  values.insert(
      {{"name", nlohmann::json("Nightly " + text::join(checked_names(nightly), ", ")).dump()},
       {"schedule", options.schedule},
       {"setup", shell_words({as_operand(options.setup)})},
       {"runner", yaml_labels(options.runner)},
       {"gpu_runner", yaml_labels(options.gpu_runner)},
       {"shard_numbers", nlohmann::json(shard_numbers).dump()},
       {"branch", branch},
       {"registry", registry.empty() ? "" : shell_words({registry})},
       {"own_registry", when(is_githubs)},
       {"other_registry", when(!is_githubs)},
       {"contents_right", branch.empty() ? "read" : "write"},
       {"upload", when(kind == Destination::Kind::upload)},
       {"index_on_bucket", when(kind == Destination::Kind::s3)},
       {"cache_on_bucket", when(!nightly.shared_cache.empty() && parse_cache_place(nightly.shared_cache).on_s3)}});
  for (const std::string part :
       {"start_job", "cell_keys", "bucket_keys", "fetch_index", "fetch_plan", "keep_cell", "log_in"}) {
    auto lines = fill_template("lib/release/cluster/data/workflow/" + part + ".yml.in", values);
    lines.pop_back();
    values[part] = std::move(lines);
  }
  return sealed(fill_template("lib/release/cluster/data/workflow/workflow.yml.in", values));
}

void save_workflow(const std::string& workflow, const fs::path& file) {
  if (fs::exists(fs::symlink_status(file)) &&
      (!head_matches(file, workflow_mark) || has_broken_seal(read_file(file)))) {
    throw foreign_file(file);
  }
  replace_file(file, workflow);
}

}  // namespace cuimg
