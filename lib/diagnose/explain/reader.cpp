#include "diagnose/explain/reader.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <limits>
#include <utility>

#include "foundation/report/error.hpp"
#include "foundation/text/text.hpp"

namespace cuimg::explain {
namespace {

constexpr std::size_t block_size = std::size_t{32} * 1024;
constexpr std::size_t overlap = 1024;
constexpr std::size_t shortest_prefixed_line = 7;

using namespace std::string_view_literals;
constexpr std::array wide_marks{"\xFF\xFE\0\0"sv, "\0\0\xFE\xFF"sv, "\xFF\xFE"sv, "\xFE\xFF"sv};

// Takes one unit, of the mark's size and byte order, from the front of `bytes`.
char32_t take_unit(std::string_view& bytes, std::string_view mark) {
  char32_t unit = 0;
  for (std::size_t i = 0; i < mark.size(); ++i) {
    unit = unit << 8 | static_cast<unsigned char>(bytes[mark.front() == '\xFF' ? mark.size() - 1 - i : i]);
  }
  bytes.remove_prefix(mark.size());
  return unit;
}

void append_utf8(std::string& text, char32_t point) {
  constexpr std::array<char32_t, 4> leads{0, 0xC0, 0xE0, 0xF0};
  int rest = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  text += static_cast<char>(leads[rest] | point >> (6 * rest));
  while (rest-- > 0) {
    text += static_cast<char>(0x80 | (point >> (6 * rest) & 0x3F));
  }
}

// Removes terminal control sequences in place, and returns the size of what is left.
std::size_t strip_colours(char* begin, std::size_t size) {
  char* const end = begin + size;
  char* out = begin + std::min(std::string_view{begin, size}.find('\x1b'), size);
  for (const char* in = out; in != end;) {
    if (*in != '\x1b') {
      *out++ = *in++;
    } else if (++in != end && (*in == '[' || *in == '(')) {
      in = std::find_if(in + 1, static_cast<const char*>(end), [](char c) { return c < ' ' || c > '?'; });
      in += in != end && *in >= '@' ? 1 : 0;
    }
  }
  return static_cast<std::size_t>(out - begin);
}

int job_of(std::string_view prefix) {
  int job = 0;
  if (const auto mark = prefix.find('#'); mark != std::string_view::npos) {
    std::from_chars(prefix.data() + mark + 1, prefix.data() + prefix.size(), job);
  }
  return job;
}

Error unreadable(const std::filesystem::path& log) {
  const std::string reason = std::strerror(errno);
  return {ExitCode::bad_input, "file-error", "cannot read " + log.string() + ": " + reason,
          "name a log file, or - for standard input"};
}

// Control codes that no terminal gets, or more bytes in a row than any character of UTF-8 continues with.
bool starts_as_binary(const std::string& start) {
  static const RE2 no_text{R"([\x01-\x02\x05\x06\x10-\x19\x1c-\x1f]|[\x80-\xbf]{4})", RE2::Latin1};
  return RE2::PartialMatch(start, no_text);
}

int leave_open(std::FILE* /*file*/) { return 0; }

}  // namespace

LogReader::LogReader(const std::filesystem::path& log, const Rules& rules)
    : m_path{log},
      m_file{log == "-" ? stdin : std::fopen(log.c_str(), "rbe"), log == "-" ? leave_open : std::fclose},
      m_prefix{compile(rules.prefix)} {
  if (!m_file) {
    throw unreadable(m_path);
  }
  m_block.text = "\n";
}

bool LogReader::advance() {
  std::string bytes(block_size, '\0');
  const auto count = std::fread(bytes.data(), 1, block_size, m_file.get());
  if (std::ferror(m_file.get()) != 0) {
    throw unreadable(m_path);
  }
  bytes.resize(count);
  const auto piece = to_utf8(std::move(bytes));
  m_binary = m_binary || piece.find('\0') != std::string::npos || (m_blank && starts_as_binary(piece));
  m_blank = m_blank && text::trim(piece).empty();
  m_unread += piece;
  if (m_unread.empty()) {
    return false;
  }
  keep_overlap();

  // A line waits for its end, unless it is as long as a block or the log ends with it.
  const auto last_break = m_unread.rfind('\n');
  const auto taken = last_break == std::string::npos || count < block_size ? m_unread.size() : last_break + 1;
  const std::string_view text{m_unread.data(), strip_colours(m_unread.data(), taken)};
  for (std::size_t start = 0, newline = text.find('\n'), ret = text.find('\r'); start < text.size();) {
    const auto end = std::min({newline, ret, text.size()});
    append(text.substr(start, end - start));
    start = end + 1;
    if (end == newline) {
      end_line();
      m_number += m_number < std::numeric_limits<int>::max() ? 1 : 0;
      newline = text.find('\n', start);
    } else if (end == ret) {
      end_line();
      ret = text.find('\r', start);
    }
  }
  m_unread.erase(0, taken);
  return true;
}

// PowerShell redirects to UTF-16. iconv would load a module for it, which the static program cannot do.
std::string LogReader::to_utf8(std::string bytes) {
  if (!std::exchange(m_begun, true)) {
    const auto* mark = std::ranges::find_if(wide_marks, [&](auto known) { return bytes.starts_with(known); });
    m_wide_mark = mark == wide_marks.end() ? ""sv : *mark;
    bytes = m_wide_mark.empty() ? text::without_bom(std::move(bytes)) : bytes.substr(m_wide_mark.size());
  }
  if (m_wide_mark.empty()) {
    return bytes;
  }
  bytes.insert(0, m_cut_character);
  std::string text;
  std::string_view unread{bytes};
  for (auto rest = unread; rest.size() >= m_wide_mark.size(); unread = rest) {
    auto point = take_unit(rest, m_wide_mark);
    if (m_wide_mark.size() == 2 && point >> 10 == 0xD800 >> 10) {  // the first of a pair
      if (rest.size() < 2) {
        break;
      }
      if (const auto low = take_unit(rest, m_wide_mark); low >> 10 == 0xDC00 >> 10) {
        point = 0x10000 + ((point & 0x3FF) << 10 | (low & 0x3FF));
      }
    }
    if (point > 0x10FFFF || (point >= 0xD800 && point <= 0xDFFF)) {
      m_binary = true;
      unread = {};
      break;
    }
    append_utf8(text, point);
  }
  m_cut_character = unread;
  return text;
}

void LogReader::keep_overlap() {
  if (m_block.text.size() <= overlap) {
    return;
  }
  const auto cut = m_block.text.size() - overlap;
  auto& lines = m_block.lines;
  const auto after = std::ranges::upper_bound(lines, cut, {}, &Block::Line::start);
  lines.erase(lines.begin(), after - 1);
  for (auto& line : lines) {
    line.start -= std::min(line.start, cut);
  }
  m_block.text.erase(0, cut);
  m_block.offset += cut;
}

void LogReader::append(std::string_view piece) {
  if (!m_line_open) {
    re2::StringPiece prefix;
    if (piece.size() >= shortest_prefixed_line) {
      m_prefix->Match({piece.data(), piece.size()}, 0, piece.size(), RE2::ANCHOR_START, &prefix, 1);
    }
    piece.remove_prefix(prefix.size());
    if (piece.empty()) {
      return;
    }
    m_block.lines.push_back({m_block.text.size(), m_number, job_of({prefix.data(), prefix.size()})});
    m_line_open = true;
  }
  m_block.text += piece;
}

void LogReader::end_line() {
  if (std::exchange(m_line_open, false)) {
    m_block.text += '\n';
  }
}

}  // namespace cuimg::explain
