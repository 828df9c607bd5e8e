#include "container/assemble/conda_layer.hpp"

#include <fmt/core.h>

#include "container/assemble/layer.hpp"
#include "container/plan/keys.hpp"
#include "container/plan/steps.hpp"
#include "inputs/packages/conda.hpp"

namespace cuimg {

fs::path conda_layer(const Lock& lock, const std::string& set_name, Store& store) {
  auto tar = store.home() / "layers" / fmt::format("{}-{}.tar", set_name, conda_layer_key(lock, set_name));
  if (!fs::exists(tar)) {
    const TempDir tree{store.home() / "tmp"};
    const auto prefix = conda_prefix(set_name);
    const auto folder = tree / fs::path{prefix}.relative_path();
    install_conda(lock.set(set_name).pins, folder, prefix, store);
    run_builder({"assemble." + set_name, folder, prefix});
    StagedFile staged{tar};
    pack_layer(tree.path(), staged.path());
    staged.publish();
  }
  return tar;
}

}  // namespace cuimg
