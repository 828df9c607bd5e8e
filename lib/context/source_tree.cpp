#include "context/source_tree.hpp"

namespace cuimg {

void export_recipe_source(Workspace& workspace, const SourcePin& pin, const fs::path& root) {
  const auto& recipe = workspace.recipe();
  std::vector<fs::path> leave_out{fs::weakly_canonical(lock_path(recipe.file))};
  if (const auto& output = workspace.options().output; !output.empty()) {
    leave_out.push_back(fs::weakly_canonical(fs::absolute(output)));
  }
  at_line(recipe, "source", [&] { export_source(recipe.source, pin, workspace.store(), root, leave_out); });
}

std::string source_id(const SourcePin& pin, const fs::path& root) {
  return !pin.commit.empty() ? pin.commit : !pin.sha256.empty() ? pin.sha256 : tree_hash(root);
}

}  // namespace cuimg
