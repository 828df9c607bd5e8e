#include "release/publish/image_tags.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "foundation/files/sha256.hpp"
#include "foundation/names/project_name.hpp"
#include "foundation/process/process.hpp"
#include "foundation/report/bad_usage.hpp"
#include "foundation/text/redact.hpp"
#include "foundation/text/text.hpp"
#include "release/publish/image.hpp"
#include "release/publish/series.hpp"
#include "release/publish/wheel_reach.hpp"

namespace cuimg {
namespace {

const NightlyImage& image_in(const Listing& nightly) { return nightly.nightly.value().image.value(); }

std::string digest_of(const HttpReply& manifest) { return "sha256:" + sha256(manifest.body); }

std::string image_variant(const result::Stack& stack, const Platform& platform) {
  const auto name = sub_index_name(stack.cuda, stack.torch);
  return fmt::format("{}{}py{}{}", name, name.empty() ? "" : "-", stack.python,
                     platform == linux_arm64 ? "-arm64" : "");
}

Finding image_is_gone(const Listing& nightly) {
  return {.id = "image-not-found",
          .severity = Severity::warning,
          .message = fmt::format("{} no longer has the image of {}", image_in(nightly).repository, nightly.file),
          .fix = "let the registry keep tagged images, and untagged ones for some days"};
}

}  // namespace

std::string dated_tag(const Listing& nightly) {
  return text::join({nightly.nightly.value().date, WheelReach{nightly.file}.commit, image_in(nightly).variant}, "-");
}

ImageReference nightly_repository(const std::string& target, const std::string& recipe_name) {
  constexpr std::string_view scheme = "oci://";
  if (text::lower(target).starts_with(scheme)) {
    try {
      auto parts = text::split(target.substr(scheme.size()), "/");
      parts.push_back(normalize_project_name(recipe_name));
      if (parts.size() > 1) {
        return parse_image_reference(text::join(parts, "/"));
      }
    } catch (const Error&) {  // its wording is for a recipe
    }
  }
  throw bad_usage(fmt::format("'{}' is no place for images", text::without_credentials(target)),
                  "write oci://REGISTRY/PATH, in lower case and with no tag; each recipe's name is added to it");
}

NightlyImages::NightlyImages(const std::string& target, const std::string& recipe_name)
    : m_repository{nightly_repository(target, recipe_name)}, m_session{m_repository, m_http} {}

NightlyImage NightlyImages::push(const result::All& build, const Platform& platform) const {
  const auto variant = image_variant(build.stack.value(), platform);
  auto image = m_repository;
  image.tag = "unverified-" + variant;
  const auto digest = push_over_tag({build.engine, build.image.value().digest}, image, m_http);
  for (const auto& name : {build.image->name, to_string(image)}) {  // only Docker has the second
    run({.argv = {build.engine, "rmi", name}});
  }
  return {m_repository.name(), variant, digest};
}

void NightlyImages::set_tag(const std::string& tag, const HttpReply& manifest, Effect effect, Report& report) {
  m_session.put_manifest(tag, manifest);
  const auto name = m_repository.name() + ":" + tag;
  auto& images = report.results.images ? *report.results.images : report.results.images.emplace();
  images.push_back({name, digest_of(manifest), to_string(effect)});
}

// They are set from the oldest on, so the first that is there shows that all before it are. None is overwritten.
void NightlyImages::set_dated_tags(const std::vector<Listing>& series, Report& report) {
  std::vector<std::pair<std::string, HttpReply>> missing;
  std::set<std::string> seen;
  for (const auto& nightly : series) {
    const auto tag = dated_tag(nightly);
    if (!seen.insert(tag).second) {
      continue;
    }
    if (const auto there = m_session.find_manifest(tag)) {
      if (digest_of(*there) != image_in(nightly).digest) {
        report.add(
            {.id = "already-published",
             .severity = Severity::warning,
             .message = fmt::format("the tag {}:{} already points to a different image", m_repository.name(), tag),
             .fix = "give each index a place for images of its own"});
      }
      break;
    }
    const auto image = m_session.find_manifest(image_in(nightly).digest);
    if (!image) {
      report.add(image_is_gone(nightly));
      break;
    }
    missing.emplace_back(tag, *image);
  }
  for (auto entry = missing.rbegin(); entry != missing.rend(); ++entry) {
    set_tag(entry->first, entry->second, Effect::added, report);
  }
}

void NightlyImages::move_tag(const std::string& tag, const Listing& nightly, Report& report) {
  const auto there = m_session.find_manifest(tag);
  if (there && digest_of(*there) == image_in(nightly).digest) {
    return;
  }
  if (const auto image = m_session.find_manifest(image_in(nightly).digest)) {
    set_tag(tag, *image, there ? Effect::updated : Effect::added, report);
  } else {
    report.add(image_is_gone(nightly));
  }
}

void NightlyImages::set_tags(const Catalog& catalog, const std::vector<std::string>& cells, Report& report) {
  const auto variants = image_series(catalog, m_repository.name());
  std::map<std::string, const Listing*> latest_of_cells;
  for (const auto& [variant, series] : variants) {
    set_dated_tags(series, report);
    if (const auto* latest = last_verified(series)) {
      move_tag("latest-" + variant, *latest, report);
      // A cell with no name of its own for its torch or base goes from one variant to the next.
      auto& of_cell = latest_of_cells[latest->nightly.value().cell];
      of_cell = of_cell == nullptr || of_cell->published < latest->published ? latest : of_cell;
    }
  }
  const auto first = std::ranges::find_if(cells, [&](const auto& cell) { return latest_of_cells.contains(cell); });
  if (first != cells.end()) {
    move_tag("latest", *latest_of_cells[*first], report);
  }
}

void NightlyImages::remove(const std::vector<Listing>& expired, const Catalog& catalog, Report& report) {
  std::set<std::string> leaving;
  for (const auto& nightly : expired) {
    if (const auto& image = nightly.nightly.value().image; image && image->repository == m_repository.name()) {
      leaving.insert(image->digest);
    }
  }
  for (const auto& [variant, series] : image_series(catalog, m_repository.name())) {
    for (const auto& nightly : series) {
      leaving.erase(image_in(nightly).digest);
    }
  }
  try {
    for (const auto& digest : leaving) {
      m_session.remove_manifest(digest);
    }
  } catch (const Error& error) {
    report.add({.id = "image-not-removed",
                .severity = Severity::warning,
                .message = fmt::format("expired images stay in {}: {}", m_repository.name(), error.finding().message),
                .fix = "allow deleting there, or remove old dated tags with the registry's own rules"});
  }
}

}  // namespace cuimg
