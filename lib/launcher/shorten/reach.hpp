#pragma once

#include <functional>
#include <span>
#include <unordered_map>

#include "launcher/shorten/outline.hpp"

namespace cuimg::shorten {

// Finds the declarations that some code names, directly or through others.
class Reach {
public:
  using Test = std::function<bool(const Declaration&)>;

  // Those that pass `is_optional` are reached by their name alone, and all others at once. Nothing is reached through
  // the host bodies of those that pass `is_hollow`.
  Reach(std::span<const Declaration> declarations, const Test& is_optional, Test is_hollow);

  void follow(std::string_view code);

  // Whether declarations of this name are still to be reached.
  [[nodiscard]] bool lacks(std::string_view name) const { return m_unreached.contains(name); }

  // The text of all that was reached.
  [[nodiscard]] const std::vector<std::string_view>& parts() const { return m_parts; }

private:
  void add(const Declaration& declaration);
  void add_named_by(std::string_view code);

  Test m_is_hollow;
  std::unordered_map<std::string_view, std::vector<const Declaration*>> m_unreached;
  std::vector<std::string_view> m_parts;
  std::size_t m_followed = 0;  // of those parts
};

}  // namespace cuimg::shorten
