#include "release/nightly/options.hpp"

#include <fmt/chrono.h>
#include <re2/re2.h>

#include <chrono>
#include <map>
#include <tuple>

#include "foundation/report/bad_usage.hpp"
#include "foundation/text/text.hpp"
#include "release/publish/image_tags.hpp"
#include "release/publish/local_version.hpp"

namespace cuimg {

Phase parse_phase(const std::string& text) {
  static const std::map<std::string, Phase> phases{{"", Phase::all},
                                                   {"plan", Phase::plan},
                                                   {"build", Phase::build},
                                                   {"smoke", Phase::smoke},
                                                   {"publish", Phase::publish}};
  require_usage(phases.contains(text), fmt::format("there is no phase '{}'", text),
                "name plan, build, smoke or publish");
  return phases.at(text);
}

std::string parse_nightly_date(const std::string& text) {
  if (text.empty()) {
    return fmt::format("{:%Y%m%d}", fmt::gmtime(std::time(nullptr)));
  }
  int year = 0;
  int month = 0;
  int day = 0;
  const bool has_shape = RE2::FullMatch(text, R"(([1-9]\d{3})-?(\d\d)-?(\d\d))", &year, &month, &day);
  require_usage(has_shape && (std::chrono::year{year} / month / day).ok(), fmt::format("'{}' is not a date", text),
                "write YYYYMMDD");
  return text::replace_all(text, "-", "");
}

std::size_t parse_keep(const std::string& text) {
  const auto keep = text::to_number(text).value_or(0);
  require_usage(text.empty() || keep > 0, fmt::format("--keep takes a number from 1, not '{}'", text),
                "leave it out to keep every nightly");
  return keep;
}

void check_nightly_options(const NightlyOptions& options) {
  require_usage(!options.recipes.empty(), "there is no recipe", "name one or more");
  Engine::check_name(options.host.engine);
  require_usage(!options.sharing.shard || options.phase == Phase::build, "--shard builds no wheel to test or publish",
                "use it with --phase build");
  require_usage(!options.publish.dry_run || options.phase == Phase::all || options.phase == Phase::plan,
                "--dry-run only shows the plan, and runs no later phase", "leave out --phase");
  if (!options.images.empty()) {
    std::ignore = nightly_repository(options.images, "any");
  }
  if (options.does(Phase::plan) || options.does(Phase::publish)) {
    const auto destination = parse_destination(options.publish.target);
    const auto kind = destination.kind;
    require_usage(kind != Destination::Kind::registry, "nightlies are wheels, which a registry does not accept",
                  "name a folder, s3://BUCKET/PREFIX or an upload URL, and give the registry as --images");
    require_usage(kind != Destination::Kind::upload || options.images.empty(),
                  "an upload URL cannot record which image holds a wheel",
                  "publish to a folder or s3://BUCKET/PREFIX, or leave out --images");
    require_usage(kind != Destination::Kind::upload || options.keep == 0, "an upload URL has no way to remove a wheel",
                  "leave out --keep, and use that server's own tools");
    require_nightly_versions(destination);
  }
}

}  // namespace cuimg
