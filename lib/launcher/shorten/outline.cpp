#include "launcher/shorten/outline.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "launcher/shorten/tokens.hpp"

namespace cuimg::shorten {
namespace {

using Token = std::string_view;

template <std::size_t size>
bool is_among(Token token, const std::array<Token, size>& words) {
  return std::ranges::find(words, token) != words.end();
}

// Their parentheses hold no parameters.
constexpr std::array<Token, 11> operators_on_types{"__attribute__", "__attribute", "alignas", "decltype",
                                                   "__decltype",    "noexcept",    "throw",   "__typeof__",
                                                   "explicit",      "__asm__",     "asm"};
constexpr std::array<Token, 4> device_spaces{"device", "global", "constant", "managed"};
constexpr std::array<Token, 4> show_the_body{"constexpr", "consteval", "auto", "->"};
constexpr std::array<Token, 5> not_followed{"requires", "try", "catch", "enum", "concept"};

// What stands between a pair of brackets.
struct Group {
  Token text;  // with the brackets
  bool starts_as_pointer = false;
  bool is_for_device = false;  // it has an attribute that says so
  bool is_for_kernel = false;
  bool has_launch = false;
  bool has_statement = false;
  bool has_pragma = false;
  bool has_auto = false;
};

// A declaration in a namespace or a class, as far as it has been read.
struct Head {
  Token last;
  Token name;
  Token qualifier;  // of that name
  int angles = 0;
  bool has_parameters = false;
  bool has_colon = false;  // before base classes or the initialisers of members
  bool has_initialiser = false;
  bool is_namespace = false;
  bool is_class = false;
  bool is_alias = false;
  bool is_template = false;
  bool is_operator = false;
  bool is_for_device = false;
  bool is_kernel = false;
  bool shows_body = false;  // the compiler may look into it
  bool is_odd = false;      // it is more than this reader follows

  [[nodiscard]] bool has_name() const { return has_parameters || has_colon || has_initialiser; }
};

class Outliner {
public:
  explicit Outliner(std::string_view text) : m_text{text}, m_tokens{text} {}

  std::optional<std::vector<Declaration>> read() && {
    for (auto token = m_tokens.next(); !token.empty(); token = m_tokens.next()) {
      if (m_declaration.text.empty()) {
        m_declaration = {.text = token, .file = m_tokens.file()};
      }
      take(token);
    }
    const bool is_whole = m_matches && m_namespaces == 0 && m_classes.empty();
    return is_whole ? std::optional{std::move(m_declarations)} : std::nullopt;
  }

private:
  // `is_attribute` says that the bracket follows that keyword.
  Group read_group(Token open, bool is_attribute) {
    Group group;
    const auto pragmas = m_tokens.pragmas();
    int depth = 1;
    int attribute_depth = is_attribute ? 0 : -1;
    auto token = open;
    while (depth > 0) {
      const auto last = std::exchange(token, m_tokens.next());
      if (token.empty()) {
        m_matches = false;
        break;
      }
      if (token == "(" || token == "[" || token == "{") {
        attribute_depth = last == "__attribute__" ? depth : attribute_depth;
        ++depth;
      } else if (token == ")" || token == "]" || token == "}") {
        attribute_depth = --depth == attribute_depth ? -1 : attribute_depth;
      } else if (attribute_depth >= 0) {
        group.is_for_device |= is_among(token, device_spaces);
        group.is_for_kernel |= token == "global";
      }
      group.starts_as_pointer |= last.data() == open.data() && (token == "*" || token == "&");
      group.has_launch |= token == "<<" && m_text.substr(m_tokens.offset_of(token)).starts_with("<<<");
      group.has_statement |= token == ";";
      group.has_auto |= token == "auto";
    }
    group.has_pragma = m_tokens.pragmas() != pragmas;
    group.text = {open.data(), token.data() + token.size()};
    return group;
  }

  void take(Token token) {
    if (token == "(" || token == "[") {
      take_group(token);
    } else if (token == "{") {
      open_brace(token);
    } else if (token == "}") {
      close_brace();
    } else if (token == ";") {
      end_declaration(token);
    } else if (token == ":" && (m_head.last == "public" || m_head.last == "protected" || m_head.last == "private")) {
      m_head = {};
    } else {
      take_word(token);
      m_head.last = token;
    }
  }

  void take_word(Token token) {
    auto& head = m_head;
    head.is_odd |= head.last == "}";                 // it declares a variable too, or a body was taken for a value
    if (head.is_operator && !head.has_parameters) {  // its symbol, or the type that it converts to
      head.shows_body |= token == "auto";
    } else if (token == "<" || token == ">") {
      head.angles += token == "<" ? 1 : -1;
    } else if (head.angles == 0) {
      head.is_odd |= is_among(token, not_followed) || (token == "," && !head.has_colon);
      head.has_initialiser |= token == "=";
      head.has_colon |= token == ":";
      head.is_namespace |= token == "namespace";
      head.is_class |= token == "class" || token == "struct" || token == "union";
      head.is_alias |= token == "using";
      head.is_template |= token == "template";
      head.is_operator |= token == "operator";
      head.shows_body |= is_among(token, show_the_body);
      if (is_name(token) && !head.has_name() && token != "final" && !is_among(token, operators_on_types)) {
        head.qualifier = head.last == "::" ? head.name : "";
        head.name = token;
      }
    }
  }

  void take_group(Token open) {
    auto& head = m_head;
    const auto group = read_group(open, head.last == "__attribute__");
    head.is_for_device |= group.is_for_device;
    head.is_kernel |= group.is_for_kernel;
    const bool is_outermost = open == "(" && head.angles == 0 && !head.has_colon && !head.has_initialiser;
    if (is_outermost && head.last != "operator" && !is_among(head.last, operators_on_types)) {
      // As in `int (*pointer)(int){nullptr}`, where the braces are no body.
      head.is_odd |= head.has_parameters || group.starts_as_pointer;
      head.has_parameters = true;
    }
    head.shows_body |= group.has_auto;
    head.last = ")";
  }

  [[nodiscard]] bool is_in_template() const {
    return m_head.is_template || std::ranges::any_of(m_classes, &Head::is_template);
  }

  void open_brace(Token open) {
    auto& head = m_head;
    const bool may_be_scope = !head.has_initialiser && !head.has_parameters && !head.is_odd && head.angles == 0;
    if (may_be_scope && m_classes.empty() && (head.is_namespace || head.last.starts_with('"'))) {
      ++m_namespaces;
      start_anew();
    } else if (may_be_scope && head.is_class) {
      m_classes.push_back(std::exchange(head, {}));
    } else {
      take_block(read_group(open, false));
    }
  }

  void take_block(const Group& block) {
    auto& head = m_head;
    m_has_device_code |= block.is_for_device || block.has_launch;
    if (head.has_colon && head.has_parameters && (is_name(head.last) || head.last == ">")) {
      head.last = ")";  // it initialises a member
    } else if (head.has_initialiser || !head.has_parameters) {
      head.last = "}";
    } else {
      const bool is_plain = !head.is_odd && head.angles == 0 && block.has_statement && !block.has_pragma;
      const bool is_host = !head.is_for_device && !block.is_for_device && !block.has_launch;
      if (is_plain && is_host && !head.shows_body && !is_in_template()) {
        m_declaration.host_bodies.push_back(block.text);
      }
      end_declaration(block.text);
    }
  }

  void close_brace() {
    if (m_classes.empty()) {
      m_matches &= --m_namespaces >= 0;
      start_anew();
    } else {
      m_head = m_classes.back();
      m_head.last = "}";
      m_classes.pop_back();
    }
  }

  // `last` is its last token or block.
  void end_declaration(Token last) {
    const auto& head = m_head;
    m_has_device_code |= head.is_for_device;
    const bool is_variable = !head.has_parameters && !head.is_odd && head.angles == 0;
    m_declaration.has_device_variable_template |=
        head.is_for_device && is_variable && !head.shows_body && is_in_template();
    m_declaration.has_kernel_template |= head.is_kernel && head.is_template;
    if (!m_classes.empty()) {
      m_head = {};
      return;
    }
    const bool is_alias = head.is_alias && head.has_initialiser;
    m_declaration.counts_unnamed = m_has_device_code || m_tokens.pragmas() != m_pragmas;
    const bool is_followed = !head.is_odd && head.angles == 0;
    if (is_followed && (head.has_parameters || is_alias || (head.is_class && !head.has_initialiser))) {
      m_declaration.name = !head.qualifier.empty() ? head.qualifier : head.is_operator ? "" : head.name;
    }
    m_declaration.text = {m_declaration.text.data(), last.data() + last.size()};
    m_declarations.push_back(std::move(m_declaration));
    start_anew();
  }

  void start_anew() {
    m_head = {};
    m_declaration = {};
    m_has_device_code = false;
    m_pragmas = m_tokens.pragmas();
  }

  std::string_view m_text;
  Tokens m_tokens;
  std::vector<Declaration> m_declarations;
  int m_namespaces = 0;
  bool m_matches = true;

  // Of the declaration that is being read.
  Declaration m_declaration;
  std::vector<Head> m_classes;  // that are open
  Head m_head;
  bool m_has_device_code = false;
  std::size_t m_pragmas = 0;  // before it
};

}  // namespace

std::optional<std::vector<Declaration>> outline_of(std::string_view text) { return Outliner{text}.read(); }

}  // namespace cuimg::shorten
