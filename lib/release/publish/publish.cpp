#include "release/publish/publish.hpp"

#include <fmt/core.h>

#include "foundation/text/redact.hpp"
#include "foundation/text/text.hpp"
#include "release/publish/html.hpp"
#include "release/publish/image.hpp"
#include "release/publish/index.hpp"
#include "release/publish/local_version.hpp"

namespace cuimg {
namespace {

Findings gpu_gate(const std::vector<BuiltWheel>& wheels, bool allow_unverified) {
  Findings findings;
  for (const auto& wheel : wheels) {
    if (const auto& gpu = wheel.listing.gpu; !wheel.listing.is_verified()) {
      findings.push_back({.id = "unverified-wheel",
                          .severity = allow_unverified ? Severity::warning : Severity::error,
                          .message = gpu == "pending" ? "there is no smoke test result for this wheel's hash"
                                                      : fmt::format("its smoke test result is '{}'", gpu),
                          .fix = fmt::format("run `cuimg smoke {}` on a GPU and publish again{}",
                                             text::shell_quote(wheel.path.parent_path().string()),
                                             allow_unverified ? "" : ", or pass --allow-unverified"),
                          .file = wheel.path});
    }
  }
  return findings;
}

void say_effect(Effect effect, const std::string& name, Report& report) {
  report.say(fmt::format("{}{} {}", report.results.dry_run == true ? "would be " : "", to_string(effect), name));
}

// Each wheel is reported as soon as it is done, so that a failure halfway still shows what went up.
void report_published(const BuiltWheel& wheel, Effect effect, const std::string& index_url, Report& report) {
  auto& wheels = report.results.wheels ? *report.results.wheels : report.results.wheels.emplace();
  wheels.push_back({.path = wheel.path,
                    .sha256 = wheel.listing.sha256,
                    .gpu = wheel.listing.gpu,
                    .effect = to_string(effect),
                    .index_url = index_url});
  say_effect(effect, wheel.listing.file, report);
  if (!index_url.empty()) {
    report.say("  in " + text::without_credentials(index_url));
  }
}

}  // namespace

Publisher::Publisher(PublishOptions options)
    : m_options{std::move(options)}, m_destination{parse_destination(m_options.target)} {
  if (m_destination.kind == Destination::Kind::upload) {
    m_uploader.emplace(*parse_url(m_destination.place), m_http);
  }
}

void Publisher::publish(const fs::path& folder, Report& report, Progress& progress,
                        const std::function<void(NightlyMark&)>& complete) {
  progress.stage("Reading the wheels");
  auto wheels =
      m_destination.kind == Destination::Kind::registry ? read_built_archives(folder) : std::vector<BuiltWheel>{};
  if (wheels.empty()) {
    wheels = read_built_wheels(folder, report);
    for (auto& wheel : wheels) {
      require_taken_version(m_destination, wheel.listing);
      if (auto& mark = wheel.listing.nightly; mark && complete) {
        complete(*mark);
      }
    }
  }
  const auto gate = gpu_gate(wheels, m_options.allow_unverified);
  report.add(gate);
  if (has_error(gate)) {
    return;
  }
  progress.stage((m_options.dry_run ? "Planning for " : "Publishing to ") +
                 text::without_credentials(m_options.target));
  report.results.dry_run = m_options.dry_run;
  if (m_destination.kind == Destination::Kind::registry) {
    const auto image = push_image(wheels, m_destination.place, m_http, m_options.dry_run);
    report.results.image = {.name = image.name, .effect = to_string(image.effect)};
    say_effect(image.effect, image.name, report);
  } else if (m_uploader) {
    for (const auto& wheel : wheels) {
      report_published(wheel, m_options.dry_run ? Effect::added : m_uploader->upload(wheel), "", report);
    }
  } else {
    const auto storage = open_storage(m_destination);
    const auto effects = StaticIndex{*storage, m_options.dry_run}.add(wheels);
    for (std::size_t number = 0; number < wheels.size(); ++number) {
      report_published(wheels[number], effects[number], storage->url_of(index_of(wheels[number].listing) + "/"),
                       report);
    }
  }
}

void yank(const std::string& selector, const std::string& target, const std::optional<std::string>& reason,
          Report& report) {
  const auto storage = open_storage(parse_destination(target));
  StaticIndex{*storage, true}.set_yanked(selector, reason);  // a mistyped target is refused before it is made
  std::vector<result::Wheel> wheels;
  for (const auto& wheel : StaticIndex{*storage, false}.set_yanked(selector, reason)) {
    wheels.push_back({.path = wheel.key(), .sha256 = wheel.sha256, .yanked = reason.has_value()});
    report.say((reason ? "yanked " : "restored ") + wheel.file);
  }
  report.results.wheels = wheels;
}

}  // namespace cuimg
