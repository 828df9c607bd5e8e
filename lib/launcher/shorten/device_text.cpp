#include "launcher/shorten/device_text.hpp"

#include <algorithm>
#include <unordered_map>

#include "launcher/shorten/outline.hpp"
#include "launcher/shorten/tokens.hpp"

namespace cuimg::shorten {
namespace {

// Finds the declarations that the rest of the text names, directly or through others.
class Usage {
public:
  explicit Usage(const std::vector<Declaration>& declarations) {
    for (const auto& declaration : declarations) {
      const bool may_go = !declaration.name.empty() && is_torch_header(declaration.file);
      (may_go ? m_unnamed[declaration.name] : m_waiting).push_back(&declaration);
    }
    while (!m_waiting.empty()) {
      const auto& declaration = *m_waiting.back();
      m_waiting.pop_back();
      follow(declaration);
    }
  }

  [[nodiscard]] bool needs(const Declaration& declaration) const {
    return !is_torch_header(declaration.file) || !m_unnamed.contains(declaration.name);
  }

private:
  void follow(const Declaration& declaration) {
    const auto* begin = declaration.text.data();
    if (is_torch_header(declaration.file)) {
      for (const auto body : declaration.host_bodies) {
        follow_names({begin, body.data()});
        begin = body.data() + body.size();
      }
    }
    follow_names({begin, declaration.text.data() + declaration.text.size()});
  }

  void follow_names(std::string_view code) {
    Tokens tokens{code};
    for (auto token = tokens.next(); !token.empty(); token = tokens.next()) {
      if (const auto named = m_unnamed.extract(token)) {
        m_waiting.insert(m_waiting.end(), named.mapped().begin(), named.mapped().end());
      }
    }
  }

  std::unordered_map<std::string_view, std::vector<const Declaration*>> m_unnamed;
  std::vector<const Declaration*> m_waiting;
};

// Writes the text, but for the parts that it is told to leave out, in their order.
class Cutter {
public:
  explicit Cutter(std::string_view text) : m_rest{text} {}

  void cut(std::string_view part, std::string_view filling) {
    const auto before = static_cast<std::size_t>(part.data() - m_rest.data());
    m_result.append(m_rest.substr(0, before));
    m_rest.remove_prefix(before + part.size());
    m_result.append(filling);
    auto width = part.size() - std::min(part.size(), filling.size());
    for (auto end = part.find('\n'); end != part.npos; end = part.find('\n')) {
      part.remove_prefix(end + 1);
      m_result.append("\n").append(part.starts_with('#') ? part.substr(0, part.find('\n')) : "");
      width = part.size();
    }
    m_result.append(m_rest.starts_with('\n') ? 0 : width, ' ');
  }

  std::string finish() && { return std::move(m_result.append(m_rest)); }

private:
  std::string_view m_rest;
  std::string m_result;
};

}  // namespace

bool is_torch_header(std::string_view file) { return file.find("/torch/include/") != file.npos; }

std::optional<DeviceText> without_host_code(std::string_view text) {
  const auto declarations = is_torch_header(text) ? outline_of(text) : std::nullopt;
  if (!declarations || std::ranges::any_of(*declarations, &Declaration::has_device_variable_template)) {
    return std::nullopt;
  }
  // It needs no return value, and no optimiser removes it.
  const auto empty_body = "{for(;;)asm volatile(\"" + std::string{emptied_mark} + "\");}";
  const Usage usage{*declarations};
  Cutter cutter{text};
  for (const auto& declaration : *declarations) {
    if (!usage.needs(declaration)) {
      cutter.cut(declaration.text, "");
    } else if (is_torch_header(declaration.file)) {
      std::ranges::for_each(declaration.host_bodies, [&](auto body) { cutter.cut(body, empty_body); });
    }
  }
  return DeviceText{std::move(cutter).finish(), std::ranges::any_of(*declarations, &Declaration::has_kernel_template)};
}

}  // namespace cuimg::shorten
