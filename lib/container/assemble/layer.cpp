#include "container/assemble/layer.hpp"

#include <algorithm>
#include <set>

#include "container/plan/plan.hpp"
#include "container/plan/programs.hpp"
#include "foundation/process/process.hpp"
#include "net/fetch/archive.hpp"

namespace cuimg {

namespace {

void run_tar(const fs::path& tree, const fs::path& tar, const std::vector<std::string>& content) {
  std::vector<std::string> argv{"tar",
                                "--create",
                                "--format=gnu",
                                "--sort=name",
                                "--mtime=@" + std::to_string(earliest_zip_time),
                                "--owner=0",
                                "--group=0",
                                "--numeric-owner",
                                "--mode=u+rw,go=rX,a-s",
                                "--hard-dereference",
                                "--force-local",
                                "--file",
                                tar};
  run_checked({.argv = argv += content, .cwd = tree}, "file-error", "check the free space of CUIMG_HOME");
}

}  // namespace

void pack_layer(const fs::path& tree, const fs::path& tar) { run_tar(tree, tar, {"."}); }

void pack_layers(const fs::path& tree, const fs::path& folder, const std::vector<std::string>& names) {
  struct Layer {
    std::set<fs::path> entries;
    std::uintmax_t size = 0;
  };
  Layer folders;
  std::set<std::pair<std::uintmax_t, fs::path>, std::greater<>> files;
  for (const auto& entry : fs::recursive_directory_iterator{tree}) {
    const auto name = "." / entry.path().lexically_relative(tree);
    if (fs::is_directory(entry.symlink_status())) {
      folders.entries.insert(name);
    } else {
      files.emplace(entry.is_symlink() ? 0 : entry.file_size(), name);
    }
  }
  std::vector layers(names.size(), folders);
  for (const auto& [size, name] : files) {
    auto& emptiest = *std::ranges::min_element(layers, {}, &Layer::size);
    emptiest.entries.insert(name);
    emptiest.size += size;
  }
  for (std::size_t index = 0; index < names.size(); ++index) {
    std::vector<std::string> content{"--no-recursion"};
    content.insert(content.end(), layers[index].entries.begin(), layers[index].entries.end());
    run_tar(tree, folder / names[index], content);
  }
}

void run_builder(const std::vector<std::string>& arguments) {
  const TempDir folder;
  write_files(builder_files(host_platform), folder.path());
  std::vector<std::string> argv{"python3", "-BE", folder / "builder"};
  run_checked({.argv = argv += arguments}, "file-error", "check the free space of CUIMG_HOME");
}

}  // namespace cuimg
