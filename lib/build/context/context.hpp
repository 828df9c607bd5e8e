#pragma once

#include "build/context/source_tree.hpp"
#include "container/plan/settings.hpp"

// Writes a build's inputs beside its source, in the layout that the plan reads. Each can be called again.
namespace cuimg {

// The options with what only this host and this source can tell.
[[nodiscard]] CompileOptions completed(CompileOptions options, const Lock& lock, const SourceTree& source);

// cuimg/ and uv/: all that is needed once the engine has the shared stages.
void write_compile_context(const Recipe& recipe, const Lock& lock, const SourceTree& source,
                           const CompileOptions& options, Store& store);

// packages/, python.tar and sysroot.tar, from the store.
void write_packages(const Lock& lock, const fs::path& context, Store& store);

// Newer releases of Buildah hash the modes of what is mounted into an image's history, so they must not follow the
// umask. Links into the store stay as they are.
void set_plain_modes(const fs::path& context);

}  // namespace cuimg
