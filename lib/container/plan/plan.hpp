#pragma once

#include <map>
#include <string>
#include <utility>
#include <variant>
#include <vector>

// A build as data: what a Dockerfile says, before it is text. Values are plain, and only the printer quotes them.
namespace cuimg {

using Settings = std::vector<std::pair<std::string, std::string>>;

struct Mount {
  enum class Kind { bind, cache, secret, ssh };

  Kind kind = Kind::bind;
  std::string id;      // of a cache or a secret
  std::string from;    // a stage or an image; empty for the context
  std::string source;  // empty for the root
  std::string target;
  bool required = false;

  bool operator==(const Mount&) const = default;
};

namespace step {

struct Run {
  std::vector<Mount> mounts;
  std::vector<std::string> commands;  // for sh; each must succeed
  std::vector<std::string> argv;      // in their place, for an image with no shell
};

struct Copy {
  std::string from;  // as in Mount
  std::string source;
  std::string target;
  bool unpack = false;  // the source is a whole tree: in the context, as a tar file
};

struct Env {
  Settings values;
};

struct PrependPath {
  std::string folder;
};

struct Label {
  Settings values;
};

struct Arg {
  std::string name;
  std::string value;
};

struct User {
  std::string name;
};

struct Workdir {
  std::string folder;
};

struct Command {
  std::vector<std::string> arguments;
  bool is_entrypoint = false;
};

// Follows a step that writes much. It prints as nothing, and a backend may end a run of its engine there.
struct Pause {};

}  // namespace step

using Step = std::variant<step::Run, step::Copy, step::Env, step::PrependPath, step::Label, step::Arg, step::User,
                          step::Workdir, step::Command, step::Pause>;
using Steps = std::vector<Step>;

struct Stage {
  std::string name;
  std::string from;  // a stage, an image or "scratch"
  std::string comment;
  Steps steps;
  std::string platform;  // of an image, unless it is the engine's own
};

using Stages = std::vector<Stage>;

// Appends, so that a list reads in the order of the file that it becomes.
template <typename Item>
std::vector<Item>& operator+=(std::vector<Item>& list, const std::vector<Item>& more) {
  list.insert(list.end(), more.begin(), more.end());
  return list;
}

// Null if there is none.
[[nodiscard]] const Stage* find_stage(const Stages& stages, const std::string& name);

// Changes what a stage refers to by FROM, COPY and mounts. Its own name stays.
void rename_references(Stage& stage, const std::map<std::string, std::string>& names);

// Makes all that reads `path` of the context, or something below it, read `source` of the stage `from` instead. An
// empty `from` is another place in the context. With an `origin`, `path` is of that stage.
void redirect(Stages& stages, const std::string& path, const std::string& from, const std::string& source,
              const std::string& origin = {});

// Adds the stages of one more cell, with `suffix` after their names. One that does what an earlier stage does is left
// out for that one, unless it is among `targets`.
void add_cell(Stages& all, const Stages& cell, const std::string& suffix, const std::vector<std::string>& targets);

}  // namespace cuimg
