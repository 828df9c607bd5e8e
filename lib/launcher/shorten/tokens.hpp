#pragma once

#include <cstddef>
#include <string_view>

namespace cuimg::shorten {

// Reads preprocessed C++. A token is a name, a literal, one of `:: -> << <= >=`, or one other character.
class Tokens {
public:
  explicit Tokens(std::string_view text) : m_text{text} {}

  // Empty at the end of the text.
  std::string_view next();

  [[nodiscard]] std::size_t offset_of(std::string_view token) const {
    return static_cast<std::size_t>(token.data() - m_text.data());
  }

  // The file that the last token came from.
  [[nodiscard]] std::string_view file() const { return m_file; }

  // How many directives other than line markers it has passed.
  [[nodiscard]] std::size_t pragmas() const { return m_pragmas; }

private:
  void skip_directive();
  void skip_word();
  void skip_quoted();
  void skip_raw_string();

  std::string_view m_text;
  std::size_t m_at = 0;
  std::string_view m_file;
  std::size_t m_pragmas = 0;
};

[[nodiscard]] bool is_name(std::string_view token);

}  // namespace cuimg::shorten
