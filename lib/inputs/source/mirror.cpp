#include "inputs/source/mirror.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "foundation/files/sha256.hpp"
#include "foundation/text/redact.hpp"
#include "foundation/text/text.hpp"
#include "recipe/python/release.hpp"

namespace cuimg::git {
namespace {

constexpr std::size_t shortest_id = 4;

bool is_id_prefix(const std::string& text) {
  return text.size() >= shortest_id && text.size() <= GIT_OID_HEXSZ &&
         text.find_first_not_of("0123456789abcdef") == text.npos;
}

fs::path lock_of(const fs::path& folder) { return fs::path{folder}.replace_extension(".lock"); }

Repository open_or_create(const fs::path& folder) {
  if (!fs::exists(folder)) {
    const FileLock lock{lock_of(folder)};
    if (!fs::exists(folder)) {
      const TempDir staged{folder.parent_path()};
      std::ignore = Repository::create_bare(staged / "new");
      fs::rename(staged / "new", folder);
    }
  }
  std::error_code of_another_user;
  fs::last_write_time(folder, fs::file_time_type::clock::now(), of_another_user);  // marks it as used
  return Repository::open(folder);
}

}  // namespace

Mirror::Mirror(const std::string& url, Store& store)
    : m_store{store},
      m_folder{folder_for(url, store)},
      m_repository{open_or_create(m_folder)},
      m_url{rewritten_url(url, m_repository)} {}

fs::path Mirror::folder_for(const std::string& url, const Store& store) {
  return store.home() / "git" / (sha256(text::without_credentials(url)).substr(0, 32) + ".git");
}

const Refs& Mirror::refs() {
  if (!m_remote) {
    m_store.progress().step("fetching " + m_url);
    auto remote = connect(m_url, m_repository, m_store);
    m_refs = remote->list();
    m_remote = std::move(remote);
  }
  return m_refs;
}

std::string Mirror::newest_release(const std::string& pattern) {
  constexpr std::string_view tags = "refs/tags/";
  std::vector<std::string> names;
  std::vector<std::string> versions;
  for (const auto& [name, id] : refs()) {
    if (!name.starts_with(tags) || fnmatch(pattern.c_str(), name.substr(tags.size()).c_str(), 0) != 0) {
      continue;
    }
    // The version starts at the first digit that ends no word of the pattern: cuda12-* finds 1.0 in cuda12-1.0.
    const auto word_end = pattern.find_last_not_of("0123456789.", pattern.find('*') - 1) + 1;
    const auto digit = name.find_first_of("0123456789", tags.size() + (pattern.starts_with('*') ? 0 : word_end));
    names.push_back(name);
    versions.push_back(name.substr(std::min(digit, name.size())));
  }
  const auto releases = rank_versions(versions);
  std::optional<std::pair<std::size_t, std::string>> newest;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (releases[i] && !releases[i]->prerelease) {
      newest = std::max(newest, std::optional{std::pair{releases[i]->rank, names[i]}});
    }
  }
  if (!newest) {
    throw Error{
        ExitCode::failed, "source-not-found",
        fmt::format("{} has no tag of a final release that matches '{}'", text::without_credentials(m_url), pattern),
        "correct `source.ref`, or name a branch"};
  }
  return newest->second;
}

std::string Mirror::resolve(const std::string& ref) {
  for (const auto& name : {ref.empty() ? "HEAD" : ref, "refs/" + ref, "refs/tags/" + ref, "refs/heads/" + ref}) {
    if (refs().contains(name)) {
      return obtain(m_refs.at(m_refs.contains(name + "^{}") ? name + "^{}" : name));
    }
  }
  if (!is_id_prefix(text::lower(ref))) {
    throw unknown(ref);
  }
  return obtain(text::lower(ref));
}

std::string Mirror::obtain(const std::string& id) {
  if (const auto commit = m_repository.find_commit(id)) {
    return keep(*commit);
  }
  const FileLock lock{lock_of(m_folder)};
  // From the cheapest fetch to the dearest: on a forge, refs/* holds every pull request.
  std::vector<std::string> attempts{"refs/heads/*", "refs/tags/*", "refs/*"};
  const auto tip = std::ranges::find_if(refs(), [&](const auto& ref) { return ref.second.starts_with(id); });
  if (tip != m_refs.end()) {
    attempts = {tip->first.substr(0, tip->first.find('^'))};
  } else if (is_commit_id(id)) {
    attempts.insert(attempts.begin(), id);
  }
  for (auto next = attempts.begin();; ++next) {
    if (const auto commit = m_repository.find_commit(id)) {
      return keep(*commit);
    }
    if (next == attempts.end()) {
      throw unknown(id);
    }
    fetch(*next);
  }
}

void Mirror::fetch(const std::string& wanted) {
  try {
    m_remote->fetch(wanted);
  } catch (const Error& error) {
    if (error.finding().id != "git-error" || !is_commit_id(wanted)) {  // a server need not hand out commits by id
      throw;
    }
  }
  if (m_refs.contains("HEAD") && m_repository.has(m_refs["HEAD"])) {
    keep(m_refs["HEAD"]);
  }
}

// The ref tells the next fetch what it need not bring. Named after its commit, it never moves and needs no lock.
std::string Mirror::keep(const std::string& commit) const {
  if (const auto ref = m_folder / "refs/kept" / commit; !fs::exists(ref)) {
    const StagedFile staged{m_folder / "ref"};
    write_file(staged.path(), commit + "\n");
    fs::create_directories(ref.parent_path());
    fs::rename(staged.path(), ref);
  }
  return commit;
}

Error Mirror::unknown(const std::string& ref) {
  std::vector<std::string> names;
  for (const auto& [name, id] : refs()) {
    if ((name.starts_with("refs/tags/") || name.starts_with("refs/heads/")) && !name.ends_with('}')) {
      names.push_back(name.substr(name.find('/', std::string_view{"refs/"}.size()) + 1));
    }
  }
  const auto near = text::nearest(ref, names);
  const auto what = ref.empty()         ? "default branch"
                    : is_commit_id(ref) ? "commit " + ref
                                        : fmt::format("tag, branch or commit '{}'", ref);
  return {ExitCode::failed, "source-not-found", fmt::format("{} has no {}", text::without_credentials(m_url), what),
          near ? fmt::format("did you mean '{}'?", *near)
               : "correct `source.ref`; if upstream has dropped a pinned commit, run `cuimg lock --update`"};
}

bool is_commit_id(const std::string& text) { return text.size() == GIT_OID_HEXSZ && is_id_prefix(text); }

}  // namespace cuimg::git
