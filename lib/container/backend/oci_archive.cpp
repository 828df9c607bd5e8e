#include "container/backend/oci_archive.hpp"

#include <fmt/core.h>

#include "foundation/report/error.hpp"

namespace cuimg {

void require_oci_archives(const Engine& engine) {
  constexpr int first_to_save_oci = 25;
  if (const auto release = engine.daemon().release; release != 0 && release < first_to_save_oci) {
    throw Error{ExitCode::unavailable, "no-engine", fmt::format("Docker {} cannot write an OCI archive", release),
                fmt::format("use Docker {} or newer, Buildah or Podman", first_to_save_oci)};
  }
}

void write_oci_archive(const Engine& engine, const std::string& name, const fs::path& file) {
  require_oci_archives(engine);
  // A colon would end the path, so its folder is the working one.
  const auto target = file.filename().string();
  auto invocation = engine.is_docker()
                        ? engine.command({"save", "--output", target, name})
                        : engine.command({"push", "--quiet", name, fmt::format("oci-archive:{}:{}", target, name)});
  invocation.cwd = file.parent_path();
  require_success(invocation);
  // Docker makes the file private.
  fs::permissions(file, fs::status(file.parent_path()).permissions() & (fs::perms::group_read | fs::perms::others_read),
                  fs::perm_options::add);
}

}  // namespace cuimg
