#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "diagnose/explain/rules.hpp"

namespace cuimg::explain {

// A stretch of the log, without colours, prefixes and empty lines.
struct Block {
  struct Line {
    std::size_t start = 0;  // in `text`
    int number = 0;         // in the log
    int job = 0;            // BuildKit's step, or 0
  };

  std::uint64_t offset = 0;  // of `text` in all the cleaned text
  std::string text;
  std::vector<Line> lines;
};

// Reads a log in blocks of bounded size, however long its lines are. Each block starts with the end of the one
// before, so that a message that crosses a boundary is whole in one of them.
class LogReader {
public:
  LogReader(const std::filesystem::path& log, const Rules& rules);

  // Moves to the next block. False at the end of the log.
  bool advance();
  [[nodiscard]] const Block& block() const { return m_block; }

  // Whether all that was read so far is text, and there is some.
  [[nodiscard]] bool is_text() const { return !m_binary && !m_blank; }

private:
  std::string to_utf8(std::string bytes);
  void keep_overlap();
  void append(std::string_view piece);
  void end_line();

  std::filesystem::path m_path;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> m_file;
  std::unique_ptr<re2::RE2> m_prefix;
  std::string_view m_wide_mark;  // the byte order mark of a log in UTF-16 or UTF-32
  std::string m_cut_character;
  bool m_begun = false;
  std::string m_unread;  // the start of a line whose end has not been read yet
  Block m_block;
  int m_number = 1;
  bool m_line_open = false;
  bool m_binary = false;
  bool m_blank = true;
};

}  // namespace cuimg::explain
