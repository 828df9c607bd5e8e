#include "inputs/source/lfs.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <nlohmann/json.hpp>

#include "foundation/text/redact.hpp"
#include "inputs/source/git_server.hpp"
#include "net/fetch/url.hpp"

namespace cuimg::git {
namespace {

constexpr std::size_t largest_pointer = 1024;

Error unavailable(const LfsPointer& pointer, const std::string& cause) {
  return {ExitCode::failed, "lfs-unavailable", fmt::format("{} is kept in Git LFS, and {}", pointer.path, cause),
          "clone the repository with git-lfs installed, and name that folder with `path:`"};
}

Download ask_server(const std::string& endpoint, const LfsPointer& pointer, Store& store) {
  const nlohmann::json question{{"operation", "download"},
                                {"objects", {{{"oid", pointer.sha256}, {"size", pointer.size}}}}};
  const auto reply = Server{endpoint, store}.send(
      {.url = "/objects/batch",
       .headers = {"Accept: application/vnd.git-lfs+json", "Content-Type: application/vnd.git-lfs+json"},
       .body = question.dump()});
  try {
    const auto action = nlohmann::json::parse(reply.body).at("objects").at(0).at("actions").at("download");
    const auto url = parse_url(action.at("href"));
    if (url && is_http(url->text)) {
      Download download{pointer.path, pointer.sha256, {with_credentials_of(*parse_url(reply.url), *url)}};
      for (const auto& [name, value] : action.value("header", std::map<std::string, std::string>{})) {
        download.headers.push_back(fmt::format("{}: {}", name, value));
      }
      return download;
    }
  } catch (const nlohmann::json::exception&) {
    // Any other answer is a refusal.
  }
  throw unavailable(pointer, text::without_credentials(endpoint) + " does not offer it");
}

Download locate(const LfsPointer& pointer, const Mirror& mirror, const std::string& commit, Store& store) {
  if (const auto endpoint = mirror.repository().settings(commit, ".lfsconfig")["lfs.url"]; is_http(endpoint)) {
    return ask_server(endpoint, pointer, store);
  }
  if (const auto folder = local_folder(mirror.url())) {
    const auto file = fs::path{git_repository_commondir(Repository::open(*folder).get())} / "lfs/objects" /
                      pointer.sha256.substr(0, 2) / pointer.sha256.substr(2, 2) / pointer.sha256;
    if (!fs::exists(file)) {
      throw unavailable(pointer, folder->string() + " does not have it");
    }
    return {pointer.path, pointer.sha256, {file_url(file)}};
  }
  if (!is_http(mirror.url())) {
    throw unavailable(pointer, "cuimg fetches such files over HTTP only");
  }
  const auto base = mirror.url().substr(0, mirror.url().find_last_not_of('/') + 1);
  return ask_server(base + (base.ends_with(".git") ? "" : ".git") + "/info/lfs", pointer, store);
}

}  // namespace

std::optional<LfsPointer> lfs_pointer(const Repository& repository, const std::string& commit, const Entry& entry,
                                      std::string_view content) {
  static const RE2 pattern{R"(version https://\S+/spec/v1\r?\noid sha256:([0-9a-f]{64})\r?\nsize (\d+)\s*)"};
  LfsPointer pointer{entry.path};
  if (content.size() > largest_pointer ||
      !RE2::FullMatch({content.data(), content.size()}, pattern, &pointer.sha256, &pointer.size)) {
    return std::nullopt;
  }
  git_attr_options options = GIT_ATTR_OPTIONS_INIT;
  options.flags = GIT_ATTR_CHECK_INDEX_ONLY | GIT_ATTR_CHECK_NO_SYSTEM | GIT_ATTR_CHECK_INCLUDE_COMMIT;
  options.attr_commit_id = to_oid(commit);
  const char* filter = nullptr;
  check(git_attr_get_ext(&filter, repository.get(), &options, entry.path.c_str(), "filter"));
  return filter != nullptr && filter == std::string_view{"lfs"} ? std::optional{pointer} : std::nullopt;
}

fs::path fetch_lfs_file(const LfsPointer& pointer, const Mirror& mirror, const std::string& commit, Store& store) {
  return store.verify(pointer.sha256) ? *store.find(pointer.sha256)
                                      : store.fetch(locate(pointer, mirror, commit, store));
}

}  // namespace cuimg::git
