#include "release/cluster/cluster_nightly.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "build/sharedcache/shared_storage.hpp"
#include "foundation/report/bad_usage.hpp"
#include "foundation/text/redact.hpp"
#include "foundation/text/text.hpp"
#include "release/cluster/words.hpp"

namespace cuimg {
namespace {

constexpr std::uint64_t most_shards = 256;

// As --name=value, so that no value is taken for an option. An empty one is left out.
std::string option_word(const std::string& name, const std::string& value) {
  return value.empty() ? "" : shell_words({fmt::format("--{}={}", name, value)});
}

}  // namespace

NightlyOptions plan_options(const ClusterNightly& nightly) {
  NightlyOptions options{.recipes = nightly.recipes,
                         .cells = nightly.cells,
                         .phase = Phase::plan,
                         .date = parse_nightly_date(""),
                         .keep = parse_keep(nightly.keep),
                         .images = nightly.images};
  options.publish.target = nightly.target;
  options.publish.allow_unverified = nightly.allow_unverified;
  options.host.engine = nightly.engine;
  return options;
}

void check_cluster_nightly(const ClusterNightly& nightly, bool has_gpu, const std::string& gpu_flag) {
  for (const auto& place : {nightly.target, nightly.shared_cache}) {
    require_usage(
        text::without_credentials(place) == place,
        fmt::format("the credentials in {} would be written into the job scripts", text::without_credentials(place)),
        "remove them, and give the jobs CUIMG_PUBLISH_TOKEN or the AWS_* keys");
  }
  check_nightly_options(plan_options(nightly));
  if (!nightly.shared_cache.empty()) {
    std::ignore = parse_cache_place(nightly.shared_cache);
  }
  require_usage(shard_count(nightly) == 1 || !nightly.shared_cache.empty(), "--shards needs a shared cache",
                "add --shared-cache");
  require_usage(has_gpu || nightly.allow_unverified, "without a smoke test on a GPU, no wheel could be published",
                fmt::format("add {}, or --allow-unverified", gpu_flag));
}

std::size_t shard_count(const ClusterNightly& nightly) {
  const auto count = text::to_number(nightly.shards).value_or(0);
  require_usage(count >= 1 && count <= most_shards, fmt::format("--shards takes a number from 1 to {}", most_shards),
                "write --shards 4, say");
  return count;
}

TemplateValues job_values(const ClusterNightly& nightly) {
  std::vector<std::string> recipes;
  std::ranges::transform(nightly.recipes, std::back_inserter(recipes), as_operand);
  const auto images = option_word("images", nightly.images);
  auto choice = option_word("to", nightly.target) + images;
  choice += nightly.allow_unverified ? " --allow-unverified" : "";
  for (const auto& cell : nightly.cells.value_or(std::vector<std::string>{})) {
    choice += option_word("cell", cell);
  }
  const auto engine = option_word("engine", nightly.engine);
  return {{"recipes", shell_words(recipes)},
          {"plan_flags", choice + engine},
          {"build_flags", option_word("shared-cache", nightly.shared_cache) + images + engine},
          {"publish_flags", choice + option_word("keep", nightly.keep)},
          {"shards", shard_count(nightly) > 1 ? std::to_string(shard_count(nightly)) : ""}};
}

std::vector<PlannedCell> cells_with_work(const result::All& plan) {
  std::vector<PlannedCell> work;
  for (const auto& cell : plan.nightly_cells.value_or(std::vector<result::NightlyCell>{})) {
    if (cell.state == "planned" || cell.state == "built") {
      work.push_back({as_operand(cell.recipe), cell.cell, fs::path{cell.folder}.filename()});
    }
  }
  return work;
}

}  // namespace cuimg
