#include "diagnose/explain/reader.hpp"

#include <endian.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <limits>
#include <locale>
#include <optional>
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

// Takes the whole characters from `bytes`, as UTF-8. Absent if they are no text. iconv would load a module for this,
// which the static program cannot do.
template <class Unit>
std::optional<std::string> take_wide_text(std::string& bytes, bool is_big_endian) {
  std::vector<Unit> units(bytes.size() / sizeof(Unit));
  std::copy_n(bytes.data(), units.size() * sizeof(Unit), reinterpret_cast<char*>(units.data()));
  if (is_big_endian) {
    std::ranges::transform(units, units.begin(), [](Unit unit) { return be32toh(unit) >> (32 - 8 * sizeof(Unit)); });
  }
  std::u8string text(2 * bytes.size(), 0);
  std::mbstate_t state{};
  const Unit* unread = nullptr;
  char8_t* end = nullptr;
  const auto& codec = std::use_facet<std::codecvt<Unit, char8_t, std::mbstate_t>>(std::locale::classic());
  const auto result =
      codec.out(state, units.data(), units.data() + units.size(), unread, text.data(), text.data() + text.size(), end);
  bytes.erase(0, result == codec.error ? bytes.size() : (unread - units.data()) * sizeof(Unit));
  return result == codec.error ? std::nullopt : std::optional{std::string{text.data(), end}};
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

// PowerShell redirects to UTF-16.
std::string LogReader::to_utf8(std::string bytes) {
  if (!std::exchange(m_begun, true)) {
    const auto* mark = std::ranges::find_if(wide_marks, [&](auto known) { return bytes.starts_with(known); });
    m_wide_mark = mark == wide_marks.end() ? ""sv : *mark;
    bytes = m_wide_mark.empty() ? text::without_bom(std::move(bytes)) : bytes.substr(m_wide_mark.size());
  }
  if (m_wide_mark.empty()) {
    return bytes;
  }
  const auto take = m_wide_mark.size() == 2 ? take_wide_text<char16_t> : take_wide_text<char32_t>;
  const auto text = take(m_cut_character.append(bytes), m_wide_mark.back() == '\xFF');
  m_binary |= !text;
  return text.value_or("");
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
