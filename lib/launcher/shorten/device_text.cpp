#include "launcher/shorten/device_text.hpp"

#include <algorithm>

#include "launcher/shorten/reach.hpp"

namespace cuimg::shorten {
namespace {

// Writes the text, but for the parts that it is told to leave out, in their order.
class Cutter {
public:
  explicit Cutter(std::string_view text) : m_rest{text} {}

  void cut(std::string_view part, std::string_view filling) {
    m_cuts.push_back(part);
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

  [[nodiscard]] const std::vector<std::string_view>& cuts() const { return m_cuts; }

  std::string finish() && { return std::move(m_result.append(m_rest)); }

private:
  std::string_view m_rest;
  std::string m_result;
  std::vector<std::string_view> m_cuts;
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
  const auto is_torchs = [](const Declaration& declaration) { return is_torch_header(declaration.file); };
  const auto may_go = [&](const Declaration& declaration) {
    return !declaration.counts_unnamed && is_torchs(declaration);
  };
  const Reach reach{*declarations, may_go, is_torchs};
  Cutter cutter{text};
  for (const auto& declaration : *declarations) {
    if (may_go(declaration) && reach.lacks(declaration.name)) {
      cutter.cut(declaration.text, "");
    } else if (is_torchs(declaration)) {
      std::ranges::for_each(declaration.host_bodies, [&](auto body) { cutter.cut(body, empty_body); });
    }
  }
  Order order{*declarations, cutter.cuts()};
  return DeviceText{std::move(cutter).finish(), std::move(order),
                    std::ranges::any_of(*declarations, &Declaration::has_kernel_template)};
}

}  // namespace cuimg::shorten
