#include "build/context/context.hpp"

#include "build/context/cache_limit.hpp"
#include "container/assemble/conda_layer.hpp"
#include "container/plan/layers.hpp"
#include "container/plan/lists.hpp"
#include "container/plan/programs.hpp"
#include "container/plan/steps.hpp"
#include "inputs/packages/pins.hpp"
#include "inputs/packages/tools.hpp"
#include "inputs/packages/wheels.hpp"
#include "net/fetch/tree_writer.hpp"
#include "recipe/provenance/provenance.hpp"

namespace cuimg {
namespace {

void write_set(const Lock& lock, const std::string& name, const fs::path& context, Store& store) {
  const auto& pins = lock.set(name).pins;
  fs::remove_all(context / packages_folder(name));
  fs::remove_all(context / early_folder(name));
  for (const auto& layer : early_layers(lock, name)) {
    link_pins(layer, context / early_folder(name), store);
  }
  link_pins(last_layer(lock, name), context / packages_folder(name), store);
  const bool wheels = !pins.empty() && pins.front().is_python_package();
  write_file(context / list_file(name), wheels ? requirement_list(pins) : package_list(pins));
}

}  // namespace

CompileOptions completed(CompileOptions options, const Lock& lock, const SourceTree& source) {
  options.cache_limit = compile_cache_limit();
  options.revision = lock.nightly.empty() ? "" : source_id(lock.source, source.root()).substr(0, 7);
  return options;
}

void write_compile_context(const Recipe& recipe, const Lock& lock, const SourceTree& source,
                           const CompileOptions& options, Store& store) {
  const auto& context = source.context();
  fs::remove_all(context / "uv");
  link_or_copy(resolver_tools(store) / "bin/uv", context / "uv/uv");
  write_programs(context / "cuimg", lock.platform);
  write_file(context / "cuimg/plan.json", builder_settings(recipe, lock, completed(options, lock, source)));
  write_file(context / "cuimg/sbom.cdx.json", sbom(recipe, lock));
  const auto& sdists = lock.set(pin_set::sdists).pins;
  fetch_pins(sdists, store, [&](const Pins& missing, Store&) { return locate_wheels(missing, lock, store); });
  write_set(lock, pin_set::sdists, context, store);
}

void write_packages(const Lock& lock, const fs::path& context, Store& store) {
  using namespace pin_set;
  for (const auto* name : {pin_set::system, image_system, torch, build, image}) {
    write_set(lock, name, context, store);
  }
  for (const std::string name : conda_trees) {
    fs::remove(context / (name + ".tar"));
    if (lock.packages.contains(name)) {
      link_or_copy(conda_layer(lock, name, store), context / (name + ".tar"));
    }
  }
}

void set_plain_modes(const fs::path& context) {
  for (auto entry = fs::recursive_directory_iterator{context}; entry != end(entry); ++entry) {
    const auto status = entry->symlink_status();
    if (entry->path() == context / "source" || entry->path() == context / "out") {  // these have such modes
      entry.disable_recursion_pending();
    } else if (fs::is_directory(status) || (fs::is_regular_file(status) && entry->hard_link_count() == 1)) {
      set_plain_mode(entry->path(), fs::is_directory(status) || is_executable(status));
    }
  }
}

}  // namespace cuimg
