#include "launcher/shorten/reach.hpp"

#include "launcher/shorten/tokens.hpp"

namespace cuimg::shorten {

Reach::Reach(std::span<const Declaration> declarations, const Test& is_optional, Test is_hollow)
    : m_is_hollow{std::move(is_hollow)} {
  for (const auto& declaration : declarations) {
    if (!declaration.name.empty() && is_optional(declaration)) {
      m_unreached[declaration.name].push_back(&declaration);
    } else {
      add(declaration);
    }
  }
  follow("");
}

void Reach::add(const Declaration& declaration) {
  const auto* begin = declaration.text.data();
  if (m_is_hollow(declaration)) {
    for (const auto body : declaration.host_bodies) {
      m_parts.emplace_back(begin, body.data());
      begin = body.data() + body.size();
    }
  }
  m_parts.emplace_back(begin, declaration.text.data() + declaration.text.size());
}

void Reach::add_named_by(std::string_view code) {
  Tokens tokens{code};
  for (auto token = tokens.next(); !token.empty(); token = tokens.next()) {
    if (const auto named = m_unreached.extract(token)) {
      for (const auto* declaration : named.mapped()) {
        add(*declaration);
      }
    }
  }
}

void Reach::follow(std::string_view code) {
  add_named_by(code);
  while (m_followed < m_parts.size()) {
    add_named_by(m_parts[m_followed++]);
  }
}

}  // namespace cuimg::shorten
