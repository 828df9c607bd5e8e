#include "cluster/template.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <sstream>

#include "data/data.hpp"
#include "report/error.hpp"
#include "text/redact.hpp"
#include "text/text.hpp"

namespace cuimg {

std::string fill_template(const std::string& name, const TemplateValues& values) {
  const RE2 placeholder{"(.*?)@([a-z_]+)@"};
  std::istringstream lines{std::string{data::read("lib/cluster/data/" + name)}};
  std::string filled;
  std::vector<bool> conditions;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("@if ")) {
      conditions.push_back(!values.at(line.substr(line.find(' ') + 1)).empty());
    } else if (line == "@end") {
      conditions.pop_back();
    } else if (std::ranges::count(conditions, false) == 0) {
      re2::StringPiece rest{line};
      for (std::string before, key; RE2::Consume(&rest, placeholder, &before, &key);) {
        filled.append(before).append(values.at(key));
      }
      filled.append(rest.data(), rest.size()).push_back('\n');
    }
  }
  return filled;
}

std::string shell_words(const std::vector<std::string>& words) {
  std::string line;
  for (const auto& word : words) {
    line += ' ' + text::shell_quote(require_plain(word));
  }
  return line;
}

const std::string& require_plain(const std::string& text) {
  // GitHub expands ${{ wherever it stands, and YAML ends a line at Unicode's separators too.
  if (!RE2::FullMatch(text, R"([^\p{Cc}\p{Zl}\p{Zp}]*)") || text::contains(text, "${{")) {
    throw Error{ExitCode::bad_input, "bad-usage",
                fmt::format("'{}' cannot be written into a job", text::without_credentials(text)),
                "use UTF-8 text with no control characters and no `${{`"};
  }
  return text;
}

}  // namespace cuimg
