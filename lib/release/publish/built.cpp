#include "release/publish/built.hpp"

#include <fmt/chrono.h>
#include <re2/re2.h>

#include <algorithm>

#include "foundation/files/sha256.hpp"
#include "foundation/names/project_name.hpp"
#include "foundation/text/redact.hpp"
#include "foundation/text/text.hpp"
#include "inputs/packages/torch_index.hpp"
#include "inputs/packages/wheels.hpp"
#include "release/publish/last_wheels.hpp"
#include "release/publish/wheel_reach.hpp"
#include "wheel/audit/audit.hpp"
#include "wheel/metadata.hpp"
#include "wheel/smoke/result.hpp"
#include "wheel/zip.hpp"

namespace cuimg {
namespace {

constexpr std::uint64_t largest_description = 16 << 20;  // of METADATA and the lock

[[noreturn]] void refuse_wheel(const fs::path& path, const std::string& problem) {
  throw Error{ExitCode::bad_input, "bad-wheel", fmt::format("{} cannot be published: {}", path.string(), problem),
              "publish the wheel as `cuimg build` wrote it; `cuimg audit` shows the details"};
}

std::string read_core_metadata(const fs::path& path) {
  static const RE2 name{R"([^/]+\.dist-info/METADATA)"};
  PackageReader zip{path};
  while (const auto entry = zip.next()) {
    if (!RE2::FullMatch(entry->name, name)) {
      continue;
    }
    if (entry->size > largest_description) {
      throw Error{ExitCode::bad_input, "limit-exceeded",
                  fmt::format("the METADATA of {} is larger than the limit of {}", path.string(),
                              text::format_size(largest_description)),
                  "shorten the project's description"};
    }
    std::string content;
    zip.read([&](std::string_view block) { content += block; });
    return content;
  }
  refuse_wheel(path, "it has no METADATA");
}

// An image's own torch is on no index.
void add_stack(const result::Stack& stack, Listing& wheel) {
  const WheelReach name{wheel.file};
  const auto torch = name.takes_any_torch ? "" : stack.torch;
  wheel.stack = sub_index_name(stack.cuda, torch);
  if (RE2::FullMatch(torch, R"(\d+\.\d+\.\d+(?:\.dev\d+)?(?:\+cu\d+)?)")) {
    wheel.torch = torch_requirement(torch, name.machine == linux_arm64.machine ? linux_arm64 : linux_amd64);
  }
  if (const auto flavour = flavour_on_torch_index({wheel.torch})) {
    wheel.torch_index = text::replace_all(text::without_credentials(torch_index_url()), " ", "%20") + "/" + *flavour;
  }
}

// A report speaks only for the wheels whose hashes it lists.
void add_build_facts(const fs::path& report_file, BuiltWheel& wheel) {
  const auto build = read_build_report(report_file).results;
  if (!build.wheels || std::ranges::count(*build.wheels, wheel.listing.sha256, &result::Wheel::sha256) == 0) {
    return;
  }
  if (build.stack) {
    add_stack(*build.stack, wheel.listing);
  }
  wheel.image = {build.engine, build.image ? build.image->digest : ""};
  if (const auto& nightly = build.nightly) {
    wheel.listing.nightly = {nightly->recipe, nightly->date, nightly->inputs};
  }
  if (const auto lock = report_file.parent_path() / wheel_lock_name; fs::exists(lock)) {
    wheel.lock = read_file(lock, largest_description);
    wheel.listing.has_lock = !wheel.lock.empty();
  }
}

BuiltWheel read_built_wheel(const fs::path& path) {
  const auto audited = audit(path, {});
  BuiltWheel wheel{.path = path, .metadata = read_core_metadata(path)};
  auto fields = parse_metadata_fields(wheel.metadata);
  wheel.listing = {.file = path.filename(),
                   .sha256 = audited.sha256,
                   .size = fs::file_size(path),
                   .metadata_sha256 = sha256(wheel.metadata),
                   .requires_python = text::join(fields["requires-python"], ","),
                   .summary = text::join(fields["summary"], " "),
                   .cards = audited.cards,
                   .gpu = smoke_verdict(path.parent_path(), audited.sha256),
                   .published = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)))};
  if (!wheel.listing.is_well_formed()) {
    refuse_wheel(path, "its file name is not NAME-VERSION-PYTHON-ABI-PLATFORM.whl");
  }
  if (const auto name = text::join(fields["name"], " "); normalize_project_name(name) != wheel.listing.project()) {
    refuse_wheel(path, fmt::format("its METADATA names another project, '{}', so no installer would accept it", name));
  }
  if (const auto report_file = path.parent_path() / report_name; fs::exists(report_file)) {
    add_build_facts(report_file, wheel);
  }
  return wheel;
}

}  // namespace

std::string sub_index_name(const std::string& cuda, const std::string& torch) {
  static const RE2 release{R"(^(\d+)\.(\d+))"};
  std::string major;
  std::string minor;
  if (!RE2::PartialMatch(cuda, release, &major, &minor)) {
    return "";
  }
  const auto name = "cu" + major + minor;
  return RE2::PartialMatch(torch, release, &major, &minor) ? fmt::format("{}-torch{}.{}", name, major, minor) : name;
}

std::vector<BuiltWheel> read_built_archives(const fs::path& folder) {
  const auto build = fs::exists(folder / report_name) ? read_build_report(folder / report_name).results : result::All{};
  std::vector<BuiltWheel> archives;
  for (const auto& archive : build.artifacts.value_or(std::vector<result::Wheel>{})) {
    const auto name = fs::path{archive.path}.filename();
    archives.push_back({.path = folder / name});
    archives.back().listing = {.file = name, .sha256 = archive.sha256, .gpu = smoke_verdict(folder, archive.sha256)};
    archives.back().image = {build.engine, build.image ? build.image->digest : ""};
  }
  return archives;
}

std::vector<BuiltWheel> read_built_wheels(const fs::path& folder, Report& report) {
  const auto [last, earlier] = wheels_of_last_build(folder);
  for (const auto& path : earlier) {
    report.add({.id = "earlier-wheel",
                .severity = Severity::note,
                .message = "the last build did not make this wheel, so it is not published",
                .fix = "to publish it, build its recipe again",
                .file = path});
  }
  std::vector<BuiltWheel> wheels;
  std::ranges::transform(last, std::back_inserter(wheels), read_built_wheel);
  if (wheels.empty()) {
    throw Error{
        ExitCode::bad_input, "nothing-to-publish",
        folder.string() + (earlier.empty() ? " is not a folder with wheels" : " holds no wheel of its last build"),
        "name the output folder of a `cuimg build` that succeeded"};
  }
  return wheels;
}

}  // namespace cuimg
