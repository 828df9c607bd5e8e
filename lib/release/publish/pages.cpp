#include "release/publish/pages.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "foundation/embedded/data.hpp"
#include "foundation/files/signatures.hpp"
#include "net/storage/storage.hpp"
#include "release/publish/front_page.hpp"
#include "release/publish/html.hpp"
#include "release/publish/install.hpp"
#include "release/publish/run_grid.hpp"
#include "release/publish/series.hpp"

namespace cuimg {
namespace {

using PageWheels = std::vector<const Listing*>;

constexpr auto api_version = "1.1";

std::string simple_html(const std::string& title, const std::string& links) {
  return sealed(fmt::format(fmt::runtime(data::read("lib/release/publish/data/simple.html")),
                            fmt::arg("version", api_version), fmt::arg("title", title), fmt::arg("links", links)));
}

std::string simple_json(nlohmann::json page) {
  page["meta"]["api-version"] = api_version;
  return page.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

// The metadata goes by its name in PEP 714 alone: under PEP 658's, pip 22.3 to 23.1 drop wheels whose project is not
// spelt as the user spelt it.
std::string html_link(const Listing& wheel) {
  auto attributes = fmt::format(R"(href="../../{}#sha256={}" data-core-metadata="sha256={}")", escape_key(wheel.key()),
                                wheel.sha256, as_html(wheel.metadata_sha256));
  if (!wheel.requires_python.empty()) {
    attributes += fmt::format(R"( data-requires-python="{}")", as_html(wheel.requires_python));
  }
  if (wheel.yanked) {
    attributes += fmt::format(R"( data-yanked="{}")", as_html(*wheel.yanked));
  }
  return fmt::format("<a {}>{}</a> {}<br>\n", attributes, wheel.file, remarks_on(wheel));
}

nlohmann::json json_link(const Listing& wheel) {
  nlohmann::json link;
  link["filename"] = wheel.file;
  link["url"] = "../../" + escape_key(wheel.key());
  link["hashes"]["sha256"] = wheel.sha256;
  link["core-metadata"]["sha256"] = wheel.metadata_sha256;
  link["size"] = wheel.size;
  link["upload-time"] = wheel.published;
  link["_gpu"] = wheel.gpu;
  if (wheel.has_lock) {
    link["_lock"] = "../../" + escape_key(wheel.lock_key());
  }
  if (!wheel.requires_python.empty()) {
    link["requires-python"] = wheel.requires_python;
  }
  if (wheel.yanked) {
    link["yanked"] = wheel.yanked->empty() ? nlohmann::json(true) : nlohmann::json(*wheel.yanked);
  }
  return link;
}

bool gets_latest_pins(const Listing& wheel, const std::string& index) { return wheel.nightly && index != whole_index; }

void add_project_pages(const std::string& index, const std::string& project, const PageWheels& wheels,
                       std::vector<Page>& pages) {
  std::string links;
  std::set<std::string> versions;
  nlohmann::json page;
  for (const auto* wheel : wheels) {
    links += html_link(*wheel);
    page["files"].push_back(json_link(*wheel));
    versions.insert(wheel->version());
  }
  page["name"] = project;
  page["versions"] = versions;
  pages.push_back({fmt::format("{}/{}/index.html", index, project), simple_html(project, links)});
  pages.push_back({fmt::format("{}/{}/index.json", index, project), simple_json(std::move(page))});

  std::vector<Listing> nightlies;
  for (const auto* wheel : wheels) {
    if (gets_latest_pins(*wheel, index)) {
      nightlies.push_back(*wheel);
    }
  }
  if (!nightlies.empty()) {
    pages.push_back({latest_pins_key(index, project), latest_pins(project, last_nightlies(nightlies))});
  }
}

void add_root_pages(const std::string& index, const std::map<std::string, PageWheels>& projects,
                    std::vector<Page>& pages) {
  std::string links;
  nlohmann::json page;
  for (const auto& [project, wheels] : projects) {
    links += fmt::format("<a href=\"{0}/\">{0}</a><br>\n", project);
    page["projects"].emplace_back()["name"] = project;
  }
  pages.push_back({index + "/index.html", simple_html(index, links)});
  pages.push_back({index + "/index.json", simple_json(std::move(page))});
}

std::set<std::string> stacks_of(const std::vector<Listing>& wheels) {
  std::set<std::string> stacks;
  std::ranges::transform(wheels, std::inserter(stacks, stacks.end()), &Listing::stack);
  return stacks;
}

// A nightly that takes any torch is also where those who chose one look for its project.
std::set<std::string> indexes_of(const Listing& wheel, const std::set<std::string>& stacks_of_project) {
  std::set<std::string> indexes{whole_index, index_of(wheel)};
  std::ranges::copy_if(stacks_of_project, std::inserter(indexes, indexes.end()),
                       [&](const std::string& stack) { return wheel.nightly && stack.starts_with(wheel.stack + "-"); });
  return indexes;
}

}  // namespace

std::set<std::string> unfinished_page_keys(const Catalog& catalog) {
  std::set<std::string> keys{"index.html"};
  if (!catalog.nights.empty()) {
    keys.insert(causes_key);
  }
  std::set<std::string> folders;
  for (const auto& project : catalog.unfinished) {
    if (const auto found = catalog.projects.find(project); found != catalog.projects.end()) {
      const auto stacks = stacks_of(found->second);
      for (const auto& wheel : found->second) {
        for (const auto& index : indexes_of(wheel, stacks)) {
          folders.insert({index, index + "/" + project});
          if (gets_latest_pins(wheel, index)) {
            keys.insert(latest_pins_key(index, project));
          }
        }
      }
    }
  }
  for (const auto& folder : folders) {
    keys.insert({folder + "/index.html", folder + "/index.json"});
  }
  return keys;
}

bool is_own_page(const std::string& content) {
  static const RE2 start{R"re(^<!DOCTYPE html>\s+<!-- cuimg-sha256:|^# cuimg-sha256:)re"
                         R"re(|^\{"files":\[\{"_|^\{"meta":\{"api-version":"[\d.]+"\},"projects":)re"
                         // An earlier release's pages have no seal.
                         R"re(|^<!DOCTYPE html>\s+<html lang="en">\s+(<head>\s+)?<meta charset="utf-8">\s+)re"
                         R"re(<meta name=("pypi:repository-version"|"viewport".*\s+<title>CUDA wheels<))re"};
  return RE2::PartialMatch(content, start) && (content.starts_with('{') || !has_broken_seal(content));
}

std::vector<Page> unfinished_pages(Catalog catalog) {
  std::map<std::string, std::map<std::string, PageWheels>> indexes;  // by index, then by project
  for (auto& [project, wheels] : catalog.projects) {
    yank_superseded(wheels);
    const auto stacks = stacks_of(wheels);
    for (const auto& wheel : wheels) {
      for (const auto& index : indexes_of(wheel, stacks)) {
        indexes[index][project].push_back(&wheel);
      }
    }
  }
  std::vector<Page> pages;
  for (const auto& [index, projects] : indexes) {
    const auto before = pages.size();
    for (const auto& project : catalog.unfinished) {
      if (const auto found = projects.find(project); found != projects.end()) {
        add_project_pages(index, project, found->second, pages);
      }
    }
    if (pages.size() > before) {
      add_root_pages(index, projects, pages);
    }
  }
  if (!catalog.nights.empty()) {
    pages.push_back({causes_key, causes_page(catalog.nights)});
  }
  pages.push_back({"index.html", front_page(catalog)});
  return pages;
}

}  // namespace cuimg
