#include "release/publish/front_page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "foundation/text/text.hpp"
#include "net/storage/storage.hpp"
#include "release/publish/html.hpp"
#include "release/publish/image_tags.hpp"
#include "release/publish/install.hpp"
#include "release/publish/run_grid.hpp"
#include "release/publish/series.hpp"
#include "release/publish/wheel_reach.hpp"

namespace cuimg {
namespace {

constexpr std::size_t most_wheel_rows = 50;  // for one project

// The page's script fills in the address.
std::string command_html(const std::string& command) {
  return text::replace_all(as_html(command), own_address, fmt::format(R"(<span class="here">{}</span>)", own_address));
}

const char* row_class(const Listing& wheel) { return wheel.is_verified() && !wheel.yanked ? "" : R"( class="doubt")"; }

std::string variant_row(const Listing& wheel) {
  const WheelReach name{wheel.file};
  const auto python = name.python ? to_string(*name.python) + (name.takes_later_pythons ? " or later" : "") : "any";
  const auto& image = wheel.nightly.value().image;
  return fmt::format("<tr{}><td>{}<td>{}<td>{}<td>{}<td class=\"image\">{}\n", row_class(wheel), python,
                     name.machine.empty() ? "any" : name.machine, wheel.version(), remarks_on(wheel),
                     image ? fmt::format("<code>{}:{}</code>", image->repository, dated_tag(wheel)) : "");
}

// `last` are the last nightlies of one stack, the latest first.
std::string variant_section(const std::vector<Listing>& last, bool is_open) {
  std::map<std::string, std::string> rows;
  for (const auto& wheel : last) {
    const WheelReach name{wheel.file};
    rows[fmt::format("{} {:3} {}", name.machine, name.python.value_or(Version{}).minor, wheel.file)] =
        variant_row(wheel);
  }
  auto html = fmt::format(
      "<details{}>\n<summary>{}</summary>\n<pre class=\"pip\">{}</pre>\n<pre class=\"uv\">{}</pre>\n"
      "<table>\n<tr><th>Python<th>processor<th>last nightly<th>state<th>image\n",
      is_open ? " open" : "", index_of(last.front()), command_html(pip_line_for_latest(last.front())),
      command_html(uv_stanza_for_latest(last.front())));
  for (const auto& [order, row] : rows) {
    html += row;
  }
  return html + "</table>\n</details>\n";
}

// The newest torch stands first, and within it the newest CUDA.
std::string install_section(const std::string& project, const std::vector<Listing>& wheels) {
  std::map<std::pair<std::optional<Version>, std::string>, std::vector<Listing>, std::greater<>> stacks;
  for (const auto& wheel : last_nightlies(wheels)) {
    if (!wheel.stack.empty()) {
      const auto torch = text::replace_all(text::split(wheel.stack, "-").back(), "torch", "");
      stacks[{parse_version(torch), wheel.stack}].push_back(wheel);
    }
  }
  std::string html;
  for (const auto& [order, last] : stacks) {
    html += variant_section(last, html.empty());
  }
  return html.empty() ? "" : fmt::format("<h2>Install the last nightly of {}</h2>\n{}", project, html);
}

std::string wheel_row(const Listing& wheel) {
  const auto lock = wheel.has_lock ? fmt::format(R"( (<a href="{}">lock</a>))", escape_key(wheel.lock_key())) : "";
  return fmt::format(
      "<tr{}><td class=\"wheel\"><a href=\"{}\">{}</a>{}<details><summary>install</summary><code>{}</code></details>"
      "<td>{}<td>{:.10}<td>{}<td>{}\n",
      row_class(wheel), escape_key(wheel.key()), wheel.file, lock, command_html(pip_line_for_file(wheel)),
      text::format_size(wheel.size), as_html(wheel.published), as_html(text::join(wheel.cards, " ")),
      remarks_on(wheel));
}

std::string wheels_section(const std::string& project, const std::vector<Listing>& wheels) {
  std::string rows;
  std::for_each_n(wheels.rbegin(), std::min<std::size_t>(wheels.size(), most_wheel_rows),
                  [&](const Listing& wheel) { rows += wheel_row(wheel); });
  return fmt::format(
      "<h2>Wheels of {0}</h2>\n<p>{1}</p>\n"
      "<table>\n<tr><th>wheel<th>size<th>published<th>archs<th>state\n{2}</table>\n"
      "<p><a href=\"{3}/{0}/index.html\">All wheels ({4})</a></p>\n",
      project, as_html(wheels.back().summary), rows, whole_index, wheels.size());
}

}  // namespace

std::string front_page(const Catalog& catalog) {
  std::string installs;
  std::string lists;
  for (const auto& [project, wheels] : catalog.projects) {
    installs += install_section(project, wheels);
    lists += wheels_section(project, wheels);
  }
  if (!lists.empty()) {
    lists += fmt::format("<p><a href=\"{0}/index.html\">{0}/</a> lists every wheel.</p>\n", whole_index);
  }
  return readers_page("CUDA wheels", installs + run_grids(catalog.nights) + lists);
}

}  // namespace cuimg
