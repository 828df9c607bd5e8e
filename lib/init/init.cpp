#include "init/init.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <cstdio>
#include <map>

#include "check/check.hpp"
#include "data/data.hpp"
#include "files/files.hpp"
#include "init/draft.hpp"
#include "process/process.hpp"
#include "report/error.hpp"
#include "source/source.hpp"
#include "text/text.hpp"

namespace cuimg {
namespace {

using Kind = SourceSpec::Kind;

[[noreturn]] void refuse_usage(const std::string& message, const std::string& fix) {
  throw Error{ExitCode::bad_input, "bad-usage", message, fix};
}

// The recipe's parser judges the flags, but its errors point into a file that does not exist.
template <typename Read>
auto as_usage(const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    refuse_usage(error.finding().message, error.finding().fix);
  }
}

SourceSpec source_of(const InitRequest& request) {
  static const RE2 archive{R"((?i)(?:https?|file)://.*\.(?:zip|tgz|tar(?:\.\w+)?))"};
  constexpr std::string_view pypi = "pypi:";
  SourceSpec source{.location = request.source, .ref = request.ref, .subdir = request.subdir};
  if (fs::is_directory(request.source)) {
    source.location = fs::canonical(request.source);
  } else if (request.source.starts_with(pypi)) {
    source.kind = Kind::pypi;
    source.location.erase(0, pypi.size());
  } else if (text::contains(request.source, ":")) {
    source.kind = RE2::FullMatch(request.source, archive) ? Kind::url : Kind::git;
  } else {
    refuse_usage("there is no folder " + request.source, "name a folder, a git URL, or pypi:" + request.source);
  }
  if (!source.ref.empty() && source.kind != Kind::git) {
    refuse_usage("--ref goes with a git URL only", "leave it out");
  }
  return source;
}

void copy_environment(InitRequest& request) {
  const auto answer = run_checked(
      {.argv = {request.like, "-"}, .input = std::string{data::read("lib/init/data/describe_environment.py")}},
      "bad-usage", "give --like the Python program of an environment, such as .venv/bin/python");
  const std::map<std::string, std::string*> keys{
      {"python", &request.python}, {"torch", &request.torch}, {"archs", &request.archs}};
  for (const auto& line : text::split(answer, "\n")) {
    const auto equals = line.find('=');
    if (const auto key = keys.find(line.substr(0, equals)); key != keys.end() && key->second->empty()) {
      *key->second = line.substr(equals + 1);
    }
  }
}

// Claims the name first, in case another program has taken it while the source was fetched.
void write_new_file(const fs::path& file, const std::string& content) {
  auto* claimed = std::fopen(file.c_str(), "wx");
  if (claimed == nullptr || std::fclose(claimed) != 0) {
    throw_file_error("creating", file);
  }
  replace_file(file, content);
}

}  // namespace

InitResult init_recipe(InitRequest request, Store& store) {
  if (fs::exists(fs::symlink_status(request.file))) {
    throw Error{ExitCode::bad_input, "file-exists", request.file + " is already there",
                "name another file with -o, or remove it"};
  }
  if (!request.like.empty()) {
    copy_environment(request);
  }
  Recipe given{.file = request.file,
               .base = request.base,
               .source = source_of(request),
               .python = request.python,
               .torch = text::lower(request.torch),
               .archs = as_usage([&] { return parse_archs(request.archs); })};

  const auto pin = pin_source(given.source, store);
  if (given.source.kind == Kind::url) {
    given.source.sha256 = pin.sha256;
  }
  const TempDir root{store.home() / "tmp"};
  export_source(given.source, pin, store, root.path());

  InitResult result{.text = draft_recipe(given, root.path())};
  fs::create_directories(fs::absolute(given.file).parent_path());
  const auto recipe = as_usage([&] { return parse_recipe(result.text, given.file); });
  const auto base = base_facts(recipe.base);
  result.findings = check_stack(recipe, base, std::nullopt);
  if (has_error(result.findings)) {
    for (auto& finding : result.findings) {
      finding.file.clear();
      finding.line = 0;
    }
    return {.findings = std::move(result.findings)};
  }
  std::ranges::move(SourceScan{recipe, root.path()}.check(recipe, base, {}), std::back_inserter(result.findings));
  write_new_file(given.file, result.text);
  return result;
}

}  // namespace cuimg
