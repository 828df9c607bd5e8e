#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace cuimg::shorten {

// A declaration in a namespace. All views are of the text that was read.
struct Declaration {
  std::string_view text;
  std::string_view file;

  // Only code that spells this name can depend on it; a member has that of its class. Empty for an operator, and for
  // what may declare several names.
  std::string_view name;
  bool counts_unnamed = false;  // it holds device code or a pragma

  // The bodies in it, with their braces, that only a call at run time on the host can tell from any other: of functions
  // that are no templates, not constexpr and of no deduced type, and that hold no launch, device lambda or pragma.
  std::vector<std::string_view> host_bodies;

  bool has_kernel_template = false;
  bool has_device_variable_template = false;
};

// Reads preprocessed CUDA C++ by its brackets and keywords. Absent if its brackets do not match.
[[nodiscard]] std::optional<std::vector<Declaration>> outline_of(std::string_view text);

}  // namespace cuimg::shorten
