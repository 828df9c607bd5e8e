#include "recipe/base/sysroot.hpp"

#include <fmt/core.h>

#include "foundation/report/error.hpp"
#include "recipe/base/definition.hpp"
#include "recipe/base/fitting.hpp"
#include "recipe/cuda/version.hpp"

namespace cuimg {

std::vector<std::string> sysroot_packages(const Recipe& recipe, const BaseFacts& base, bool adds_system_libraries) {
  constexpr Version glibc{2, 28};
  constexpr int oldest_packaged_gcc = 9;
  const bool names_compiler = !named_compiler(recipe).empty();
  const bool by_default = find_base_definition(base.name) != nullptr && !adds_system_libraries && !names_compiler;
  const auto own = parse_version(base.glibc);
  if ((recipe.glibc.empty() ? !by_default : recipe.glibc == "base") || (own && own <= glibc)) {
    return {};
  }
  const int added = added_gcc(recipe, base);
  const int gcc = added != 0 ? added : parse_version(base.gcc).value_or(Version{}).major;
  if (names_compiler || gcc < oldest_packaged_gcc) {
    throw Error{
        ExitCode::bad_input,
        {.id = "invalid-recipe",
         .message =
             fmt::format("`glibc: {}` works with the base's own gcc, {}", recipe.glibc,
                         names_compiler ? "and `env` names another compiler" : "whose version the image does not tell"),
         .fix = names_compiler ? "remove one of the two" : "remove `glibc`, and build on a manylinux_2_28 image",
         .file = recipe.file,
         .line = recipe.line_of("glibc")}};
  }
  const auto platform = recipe.platform.conda;
  return {fmt::format("sysroot_{}={}", platform, to_string(glibc)), fmt::format("libstdcxx-devel_{}={}", platform, gcc),
          fmt::format("libgcc-devel_{}={}", platform, gcc), "libgomp"};
}

}  // namespace cuimg
