#pragma once

#include <map>
#include <string>
#include <vector>

namespace cuimg {

using TemplateValues = std::map<std::string, std::string>;

// A file of lib/cluster/data with each `@name@` replaced. The lines from `@if name` to its `@end` are dropped where
// that value is empty. Values are not read again, and come quoted for the place where they stand.
[[nodiscard]] std::string fill_template(const std::string& name, const TemplateValues& values);

// The value for a name that only `@if` asks for.
[[nodiscard]] inline std::string when(bool condition) { return condition ? "yes" : ""; }

// Words of a shell command, each with a space before it.
[[nodiscard]] std::string shell_words(const std::vector<std::string>& words);

// Throws `bad-usage` for text that no quoting keeps inert in both a job script and a workflow.
const std::string& require_plain(const std::string& text);

}  // namespace cuimg
