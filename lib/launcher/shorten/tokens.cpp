#include "launcher/shorten/tokens.hpp"

#include <algorithm>
#include <string>

namespace cuimg::shorten {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_of_word(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || is_digit(letter) || letter == '_' ||
         letter == '$' || static_cast<unsigned char>(letter) > 127;
}

}  // namespace

bool is_name(std::string_view token) {
  return !token.empty() && is_of_word(token.front()) && !is_digit(token.front()) && token.back() != '"';
}

void Tokens::skip_directive() {
  const auto line = m_text.substr(m_at, m_text.find('\n', m_at) - m_at);
  m_at += line.size();
  if (const auto quote = line.find('"'); quote != line.npos && line.size() > 2 && is_digit(line[2])) {
    m_file = line.substr(quote + 1, line.rfind('"') - quote - 1);
  } else {
    ++m_pragmas;
  }
}

void Tokens::skip_word() {
  const bool is_number = is_digit(m_text[m_at]);
  while (m_at < m_text.size() &&
         (is_of_word(m_text[m_at]) || (is_number && (m_text[m_at] == '\'' || m_text[m_at] == '.')))) {
    ++m_at;
  }
}

void Tokens::skip_quoted() {
  const char quote = m_text[m_at++];
  while (m_at < m_text.size() && m_text[m_at] != quote && m_text[m_at] != '\n') {
    m_at += m_text[m_at] == '\\' ? 2 : 1;
  }
  m_at = std::min(m_at + 1, m_text.size());
}

void Tokens::skip_raw_string() {
  const auto open = std::min(m_text.find('(', m_at), m_text.size());
  const auto end = ')' + std::string{m_text.substr(m_at + 1, open - m_at - 1)} + '"';
  const auto close = m_text.find(end, open);
  m_at = close == m_text.npos ? m_text.size() : close + end.size();
}

std::string_view Tokens::next() {
  while (m_at < m_text.size() && (m_text[m_at] == '#' || static_cast<unsigned char>(m_text[m_at]) <= ' ')) {
    if (m_text[m_at] == '#') {
      skip_directive();
    } else {
      ++m_at;
    }
  }
  const auto begin = m_at;
  const auto two = m_text.substr(begin, 2);
  if (two.empty()) {
    return two;
  }
  if (is_of_word(two.front())) {
    skip_word();
    const auto word = m_text.substr(begin, m_at - begin);
    if (m_text.substr(m_at).starts_with('"') && word.ends_with('R') && word.size() <= 3) {
      skip_raw_string();
    }
  } else if (two.front() == '"' || two.front() == '\'') {
    skip_quoted();
  } else {
    m_at += two == "::" || two == "->" || two == "<<" || two == "<=" || two == ">=" ? 2 : 1;
  }
  return m_text.substr(begin, m_at - begin);
}

}  // namespace cuimg::shorten
