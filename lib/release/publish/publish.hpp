#pragma once

#include <functional>
#include <optional>
#include <string>

#include "foundation/files/files.hpp"
#include "foundation/report/progress.hpp"
#include "foundation/report/report.hpp"
#include "release/publish/destination.hpp"
#include "release/publish/upload.hpp"

namespace cuimg {

struct PublishOptions {
  std::string target;  // a folder, s3://BUCKET/PREFIX, an upload URL or oci://REGISTRY/NAME:TAG
  bool allow_unverified = false;
  bool dry_run = false;
};

class Publisher {
public:
  explicit Publisher(PublishOptions options);

  // Publishes the wheels of a build's folder, or their image. Nothing is published if one of them is refused for want
  // of a passed GPU run: the report then has the error `unverified-wheel`. `complete` adds to a nightly's mark what
  // its build's report does not say.
  void publish(const fs::path& folder, Report& report, Progress& progress,
               const std::function<void(NightlyMark&)>& complete = {});

private:
  PublishOptions m_options;
  Destination m_destination;
  Http m_http{false};
  std::optional<Uploader> m_uploader;
};

// Marks wheels of a static index as yanked (PEP 592), or with no `reason` takes that back.
void yank(const std::string& selector, const std::string& target, const std::optional<std::string>& reason,
          Report& report);

}  // namespace cuimg
