#include "launcher/shorten/order.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <utility>

#include "launcher/shorten/reach.hpp"
#include "launcher/shorten/tokens.hpp"

namespace cuimg::shorten {
namespace {

bool is_letter_or_digit(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0; }

// 0 if the text starts with none.
std::size_t take_number(std::string_view& text) {
  std::size_t number = 0;
  text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), number).ptr - text.data());
  return number;
}

// Literals that follow each other are one string.
void add_strings(std::string_view code, std::unordered_set<std::string>& strings) {
  Tokens tokens{code};
  for (auto token = tokens.next(); !token.empty(); token = tokens.next()) {
    if (token.starts_with('"')) {
      std::string letters;
      for (; token.starts_with('"'); token = tokens.next()) {
        for (std::size_t at = 0; at < token.size(); at += token[at] == '\\' ? 2 : 1) {
          letters.append(is_letter_or_digit(token[at]) ? 1 : 0, token[at]);
        }
      }
      strings.insert(std::move(letters));
    }
  }
}

// Reads the rest of `$str[3] = {104, 105}`, if it is that and no use of it.
std::optional<std::string> string_defined(Tokens tokens) {
  if (tokens.next() != "[") {
    return std::nullopt;
  }
  std::string letters;
  bool has_begun = false;
  for (auto token = tokens.next(); !token.empty() && token != ";"; token = tokens.next()) {
    const auto letter = static_cast<char>(has_begun ? take_number(token) : 0);
    letters.append(is_letter_or_digit(letter) ? 1 : 0, letter);
    has_begun |= token == "{";
  }
  return letters;
}

// In a mangled name, an I outside the identifiers begins a template's arguments. After the letters below, a number is
// no identifier's length.
bool is_instance(std::string_view symbol) {
  char last = 0;
  while (!symbol.empty() && symbol.front() != 'I') {
    if (std::isdigit(symbol.front()) != 0) {
      const auto length = take_number(symbol);
      const bool is_length = std::string_view{"ACDEST"}.find(std::exchange(last, 0)) == symbol.npos;
      symbol.remove_prefix(is_length ? std::min(length, symbol.size()) : 0);
    } else {
      last = symbol.front();
      symbol.remove_prefix(1);
    }
  }
  return !symbol.empty();
}

}  // namespace

Order::Order(std::span<const Declaration> declarations, std::span<const std::string_view> cuts) {
  const auto can_be_named = [&](const Declaration& declaration) {
    return !cuts.empty() && declaration.text.data() <= cuts.back().data();
  };
  const std::span earlier{declarations.begin(), std::ranges::partition_point(declarations, can_be_named)};
  // A plain function's body is read where it stands, whoever calls it.
  const auto all = [](const Declaration&) { return true; };
  Reach reach{earlier, all, all};
  std::ranges::for_each(cuts, [&](auto cut) { reach.follow(cut); });

  for (const auto& declaration : declarations) {
    m_unreached_names.emplace(declaration.name);
  }
  for (const auto& declaration : earlier) {
    if (!reach.lacks(declaration.name)) {
      m_unreached_names.erase(std::string{declaration.name});
    }
  }
  m_unreached_names.erase("");
  std::ranges::for_each(reach.parts(), [&](auto part) { add_strings(part, m_reached_strings); });
}

// Any number may be the length of an identifier.
bool Order::may_move(std::string_view symbol) const {
  for (std::size_t at = 0; at < symbol.size(); ++at) {
    auto rest = symbol.substr(at);
    if (const auto length = take_number(rest); m_unreached_names.contains(std::string{rest.substr(0, length)})) {
      return false;
    }
  }
  return is_instance(symbol);
}

bool Order::may_differ(std::string_view ptx) const {
  std::unordered_set<std::string_view> symbols;
  Tokens tokens{ptx};
  for (auto token = tokens.next(); !token.empty(); token = tokens.next()) {
    if (token.starts_with("_Z") && symbols.insert(token).second && may_move(token)) {
      return true;
    }
    if (const auto letters = token.starts_with("$str") ? string_defined(tokens) : std::nullopt;
        letters && m_reached_strings.contains(*letters)) {
      return true;
    }
  }
  return false;
}

}  // namespace cuimg::shorten
