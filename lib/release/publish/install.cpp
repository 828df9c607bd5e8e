#include "release/publish/install.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "foundation/files/signatures.hpp"
#include "foundation/text/text.hpp"
#include "net/storage/storage.hpp"
#include "release/publish/html.hpp"
#include "release/publish/wheel_reach.hpp"

namespace cuimg {
namespace {

// Whether nobody who can install `earlier` needs it any more.
bool replaces(const WheelReach& later, const WheelReach& earlier) {
  const bool shares_machine = later.machine == earlier.machine || later.machine.empty() || earlier.machine.empty();
  return shares_machine && (earlier.takes_later_pythons || later.runs_on(earlier.python.value_or(Version{})));
}

// An environment marker (PEP 508) for where the wheel runs, or for everywhere else.
std::string marker_for(const WheelReach& wheel, bool elsewhere) {
  const auto* sign = elsewhere ? "!=" : "==";
  std::vector<std::string> terms;
  if (!wheel.machine.empty()) {
    terms.push_back(fmt::format(R"(platform_machine {} "{}")", sign, wheel.machine));
  }
  if (!wheel.takes_later_pythons) {
    terms.push_back(fmt::format(R"(python_version {} "{}")", sign, to_string(wheel.python.value_or(Version{}))));
  }
  return "(" + text::join(terms, elsewhere ? " or " : " and ") + ")";
}

// The table that makes an index the only source of one package, and that of no other.
std::string uv_index(const std::string& name, const std::string& url) {
  return fmt::format("\n[[tool.uv.index]]\nname = \"{}\"\nurl = {}\nexplicit = true\n", name,
                     nlohmann::json(url).dump());
}

}  // namespace

std::string latest_pins_key(const std::string& index, const std::string& project) {
  return fmt::format("{}/{}/latest.txt", index, project);
}

// A local version is on no public index. The last line holds wherever no earlier nightly does, so that pip fails on a
// Python that has no wheel, and does not pass over the project.
std::string latest_pins(const std::string& project, const std::vector<Listing>& last) {
  const std::string head = "# cuimg-sha256:\n";
  if (last.empty()) {
    return sealed(fmt::format("{}{}==0+every.nightly.is.yanked\n", head, project));
  }
  const auto& latest = last.front();
  auto lines = latest.torch_index.empty() ? "" : fmt::format("--extra-index-url {}\n", latest.torch_index);
  lines += latest.torch.empty() ? "" : latest.torch + "\n";
  std::vector<WheelReach> taken;
  std::vector<std::string> elsewhere;
  for (const auto& wheel : last) {
    const WheelReach name{wheel.file};
    if (std::ranges::any_of(taken, [&](const WheelReach& later) { return replaces(later, name); })) {
      continue;
    }
    taken.push_back(name);
    if (wheel.version() != latest.version()) {
      lines += fmt::format("{}=={} ; {}\n", project, wheel.version(), marker_for(name, false));
      elsewhere.push_back(marker_for(name, true));
    }
  }
  lines += fmt::format("{}=={}{}{}\n", project, latest.version(), elsewhere.empty() ? "" : " ; ",
                       text::join(elsewhere, " and "));
  return sealed(head + lines);
}

std::string pip_line_for_file(const Listing& wheel) {
  auto line = fmt::format("pip install '{}{}'", own_address, escape_key(wheel.key()));
  line += wheel.torch.empty() ? "" : " " + text::shell_quote(wheel.torch);
  return line + (wheel.torch_index.empty() ? "" : " --extra-index-url " + text::shell_quote(wheel.torch_index));
}

std::string pip_line_for_latest(const Listing& nightly) {
  return fmt::format("pip install --extra-index-url '{0}{1}/' -r '{0}{2}'", own_address, index_of(nightly),
                     latest_pins_key(index_of(nightly), nightly.project()));
}

// A bound that is a pre-release lets uv take pre-releases of this package alone.
std::string uv_stanza_for_latest(const Listing& nightly) {
  const auto project = nightly.project();
  auto sources = fmt::format("[tool.uv.sources]\n{0} = {{ index = \"{0}-nightly\" }}\n", project);
  auto indexes = uv_index(project + "-nightly", own_address + index_of(nightly) + "/");
  if (!nightly.torch_index.empty()) {
    sources += "torch = { index = \"pytorch\" }\n";
    indexes += uv_index("pytorch", nightly.torch_index);
  }
  return fmt::format("# Add this to pyproject.toml, and run: uv add '{}>=0.dev0'{}\n{}{}", project,
                     nightly.torch.empty() ? "" : " " + text::shell_quote(nightly.torch), sources, indexes);
}

}  // namespace cuimg
