#pragma once

#include <string>
#include <vector>

#include "foundation/report/report.hpp"
#include "net/oci/session.hpp"
#include "recipe/platform.hpp"
#include "release/publish/built.hpp"

namespace cuimg {

// "20260104-g1a2b3c4-cu130-torch2.11-py3.12", of a nightly that has an image.
[[nodiscard]] std::string dated_tag(const Listing& nightly);

// The repository of a recipe below `oci://REGISTRY/PATH`. Throws `bad-usage`.
[[nodiscard]] ImageReference nightly_repository(const std::string& target, const std::string& recipe_name);

// The nightly images of one recipe. Like an index's pages, their tags are a function of its catalog, so that any run
// can finish for one that was killed, and needs no engine for it.
class NightlyImages {
public:
  NightlyImages(const std::string& target, const std::string& recipe_name);

  // Under `unverified-VARIANT`, which each build moves. The engine then drops it, or a runner's disk would fill up.
  [[nodiscard]] NightlyImage push(const result::All& build, const Platform& platform) const;

  // Gives each image its dated tag, and `latest-VARIANT` to the last that has passed on a GPU. `latest` follows the
  // first of `cells` that has such an image. The report gets the tags that were set.
  void set_tags(const Catalog& catalog, const std::vector<std::string>& cells, Report& report);

  // Removes the images of `expired` that `catalog` no longer lists. A registry that refuses costs a warning.
  void remove(const std::vector<Listing>& expired, const Catalog& catalog, Report& report);

private:
  void set_dated_tags(const std::vector<Listing>& series, Report& report);
  void move_tag(const std::string& tag, const Listing& nightly, Report& report);
  void set_tag(const std::string& tag, const HttpReply& manifest, Effect effect, Report& report);

  ImageReference m_repository;
  Http m_http{false};
  RegistrySession m_session;
};

}  // namespace cuimg
