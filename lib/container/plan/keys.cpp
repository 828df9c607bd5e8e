#include "container/plan/keys.hpp"

#include <fmt/core.h>

#include "container/plan/printer.hpp"
#include "container/plan/stages.hpp"
#include "container/plan/steps.hpp"
#include "container/plan/unpinned.hpp"
#include "foundation/embedded/data.hpp"
#include "foundation/files/sha256.hpp"
#include "foundation/names/image_reference.hpp"

namespace cuimg {
namespace {

const std::string& digest_of_layout_code() {
  static const auto digest =
      digest_of_data({"builder/assemble/", "lib/inputs/packages/data/conda.py", "lib/inputs/packages/data/tools"});
  return digest;
}

std::string reference_to(const ImagePin& image) {
  const auto reference = parse_image_reference(image.facts.name);
  return image.digest.empty() ? to_string(reference) : reference.pinned(image.digest);
}

}  // namespace

std::string digest_of_data(std::initializer_list<std::string_view> prefixes) {
  Sha256 hash;
  for (const auto prefix : prefixes) {
    for (const auto& file : data::under(prefix)) {
      hash.update(fmt::format("{} {}\n{}", file.path, file.content.size(), file.content));
    }
  }
  return hash.hex().substr(0, 8);
}

std::string conda_layer_key(const Lock& lock, const std::string& set_name) {
  return sha256(fingerprint(lock, {set_name}) + digest_of_layout_code() + conda_prefix(set_name)).substr(0, 12);
}

std::string assembled_image(const Lock& lock, const std::string& flavour) {
  using namespace pin_set;
  const auto pins = fingerprint(lock, {base_system, base_system_devel, base_wheels, base_wheels_devel, base_conda,
                                       base_conda_devel, base_non_free});
  const auto inputs = fmt::format("{} {} {}\n{}", pins, digest_of_layout_code(), lock.platform.name,
                                  print_dockerfile(base_stages(lock)));
  return fmt::format("localhost/cuimg/{}:{:.12}-{}", lock.base.facts.name, sha256(inputs), flavour);
}

std::string base_image(const Lock& lock) {
  return is_assembled(lock) ? assembled_image(lock, "devel") : reference_to(lock.base);
}

std::string runtime_image(const Lock& lock) {
  if (lock.runtime) {
    return reference_to(*lock.runtime);
  }
  return is_assembled(lock) ? assembled_image(lock, "runtime") : reference_to(lock.base);
}

}  // namespace cuimg
