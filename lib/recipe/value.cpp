#include "recipe/value.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "report/error.hpp"
#include "text/text.hpp"

namespace cuimg {
namespace {

constexpr std::size_t most_entries = 20'000;
constexpr int deepest_merge = 16;
constexpr std::size_t widest_excerpt = 200;

std::string kind_of(const YAML::Node& node) {
  return node.IsMap() ? "a mapping" : node.IsSequence() ? "a list" : node.IsNull() ? "nothing" : "a single value";
}

}  // namespace

Document::Document(std::string_view text, std::filesystem::path file) : m_file{std::move(file)}, m_text{text} {
  try {
    // yaml-cpp's LoadAll() never returns on some bad input, so a second document is looked for by hand.
    m_root = YAML::Load(m_text);
  } catch (const YAML::Exception& error) {
    refuse(
        error.mark, "this is not valid YAML: " + error.msg,
        "indent with spaces, close each quote and bracket, and quote a value that holds ': ' or starts with a symbol");
  }
  static const RE2 second_document{R"((?ms)(^\w.*?\n)---\s+^\w)"};
  if (re2::StringPiece first; RE2::PartialMatch(m_text, second_document, &first)) {
    YAML::Mark mark;
    mark.line = static_cast<int>(std::count(std::as_const(m_text).data(), first.end(), '\n'));
    refuse(mark, "a recipe is one YAML document, and a second one starts here", "remove the '---', or split the file");
  }
}

Value Document::root() { return {*this, m_root, "", m_root.IsNull() ? YAML::Mark{} : m_root.Mark()}; }

void Document::refuse(const YAML::Mark& mark, const std::string& message, const std::string& fix,
                      const std::string& id) const {
  Finding finding{.id = id,
                  .message = message,
                  .fix = fix,
                  .file = m_file.string(),
                  .line = std::max(mark.line, 0) + 1,
                  .column = std::max(mark.column, 0) + 1};
  std::istringstream lines{m_text};
  std::string line;
  for (int number = 0; number < finding.line && std::getline(lines, line); ++number) {
  }
  if (const auto column = static_cast<std::size_t>(finding.column); lines && column < widest_excerpt) {
    finding.evidence = {line.substr(0, std::min(line.find('\r'), widest_excerpt)), fmt::format("{:>{}}", '^', column)};
  }
  throw Error{ExitCode::bad_input, finding};
}

Value::Value(Document& document, const YAML::Node& node, std::string key, const YAML::Mark& mark)
    : m_document{&document}, m_node{node}, m_key{std::move(key)}, m_mark{mark} {
  if (++document.m_entries_read > most_entries) {
    refuse(fmt::format("the recipe expands to more than the limit of {} values", most_entries), "use fewer aliases");
  }
}

void Value::refuse(const std::string& message, const std::string& fix, const std::string& id) const {
  m_document->refuse(m_mark, message, fix, id);
}

std::string Value::subject() const { return m_key.empty() ? "a recipe" : fmt::format("'{}'", m_key); }

std::string Value::text() const {
  if (!m_node.IsScalar()) {
    refuse(fmt::format("{} must be a single value, and is {}", subject(), kind_of(m_node)),
           is_null() ? "give it a value, or remove the key; quote the words null and ~"
                     : "write one value; quote it if it holds ': ' or starts with a bracket");
  }
  if (text::contains(m_node.Scalar(), std::string_view{"\0", 1})) {
    refuse(subject() + " holds a NUL character", "remove it");
  }
  return m_node.Scalar();
}

std::string Value::line() const { return matching(R"([^\x00-\x1f\x7f]+)", "one line of text"); }

std::string Value::matching(const std::string& pattern, const std::string& expected) const {
  auto value = text();
  if (!RE2::FullMatch(value, RE2{pattern})) {
    refuse(fmt::format("{} cannot be '{}'", subject(), value.substr(0, widest_excerpt)), "write " + expected);
  }
  return value;
}

bool Value::boolean() const {
  const auto word = text::lower(matching("(?i)true|false|yes|no|on|off", "true or false"));
  return word == "true" || word == "yes" || word == "on";
}

std::vector<Value> Value::items() const {
  if (!m_node.IsSequence()) {
    return is_null() ? std::vector<Value>{} : std::vector{*this};
  }
  std::vector<Value> result;
  for (const auto& item : m_node) {
    result.push_back({*m_document, item, m_key, item.IsNull() ? m_mark : item.Mark()});
  }
  return result;
}

std::size_t Value::size() const { return m_node.IsSequence() ? m_node.size() : is_null() ? 0 : 1; }

std::string Value::flow() const {
  if (m_node.IsScalar()) {
    return text();
  }
  std::vector<std::string> parts;
  if (is_map()) {
    for (const auto& [key, value] : fields()) {
      parts.push_back(key + ": " + value.flow());
    }
    return "{" + text::join(parts, ", ") + "}";
  }
  std::ranges::transform(items(), std::back_inserter(parts), &Value::flow);
  return "[" + text::join(parts, ", ") + "]";
}

Fields Value::fields(const std::vector<std::string>& known) const {
  Fields result;
  if (!is_null()) {
    collect(m_node, known, 0, result);
  }
  return result;
}

void Value::collect(const YAML::Node& map, const std::vector<std::string>& known, int depth, Fields& fields) const {
  if (!map.IsMap()) {
    refuse(fmt::format("{} must be a mapping, and is {}", subject(), kind_of(map)),
           known.empty() ? "write 'NAME: value' lines"
                         : "write 'key: value' lines; the keys are " + text::join(known, ", "));
  }
  if (depth > deepest_merge) {
    refuse(fmt::format("merge keys are nested deeper than the limit of {}", deepest_merge), "merge less deeply");
  }
  std::set<std::string> seen;
  std::vector<Value> merged;
  for (const auto& entry : map) {
    const Value key{*m_document, entry.first, m_key, entry.first.Mark()};
    const auto name = key.line();
    const auto dotted = m_key.empty() ? name : fmt::format("{}.{}", m_key, name);
    const Value value{*m_document, entry.second, dotted, entry.second.IsNull() ? key.m_mark : entry.second.Mark()};
    if (!seen.insert(name).second) {
      key.refuse(fmt::format("the key '{}' is repeated", dotted), "keep one of them");
    } else if (name == "<<") {
      merged = value.items();
    } else if (!known.empty() && std::ranges::find(known, name) == known.end()) {
      const auto near = text::nearest(name, known);
      key.refuse(fmt::format("unknown key '{}'{}", dotted, near ? fmt::format("; did you mean '{}'?", *near) : ""),
                 near ? fmt::format("write '{}'", *near) : "remove it; the keys here are " + text::join(known, ", "));
    } else if (fields.emplace(name, value).second) {
      m_document->m_key_lines.emplace(dotted, key.m_mark.line + 1);
    }
  }
  for (const auto& other : merged) {
    collect(other.m_node, known, depth + 1, fields);
  }
}

}  // namespace cuimg
