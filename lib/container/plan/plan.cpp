#include "container/plan/plan.hpp"

#include <algorithm>

#include "container/plan/printer.hpp"

namespace cuimg {
namespace {

// Calls `change` with the `from` and `source` of each COPY and bind mount.
template <typename Change>
void for_each_reference(Stage& stage, const Change& change) {
  for (auto& step : stage.steps) {
    if (auto* copy = std::get_if<step::Copy>(&step)) {
      change(copy->from, copy->source);
    } else if (auto* run = std::get_if<step::Run>(&step)) {
      for (auto& mount : run->mounts) {
        if (mount.kind == Mount::Kind::bind) {
          change(mount.from, mount.source);
        }
      }
    }
  }
}

bool does_the_same(Stage stage, const Stage& other) {
  stage.name = other.name;
  return print_dockerfile({stage}) == print_dockerfile({other});
}

}  // namespace

const Stage* find_stage(const Stages& stages, const std::string& name) {
  const auto found = std::ranges::find(stages, name, &Stage::name);
  return found == stages.end() ? nullptr : &*found;
}

void rename_references(Stage& stage, const std::map<std::string, std::string>& names) {
  const auto rename = [&](std::string& name, const std::string& /*source*/) {
    if (const auto found = names.find(name); found != names.end()) {
      name = found->second;
    }
  };
  rename(stage.from, "");
  for_each_reference(stage, rename);
}

void redirect(Stages& stages, const std::string& path, const std::string& from, const std::string& source,
              const std::string& origin) {
  for (auto& stage : stages) {
    for_each_reference(stage, [&](std::string& old_from, std::string& old_source) {
      if (old_from == origin && (old_source == path || old_source.starts_with(path + "/"))) {
        old_from = from;
        old_source.replace(0, path.size(), source);
      }
    });
  }
}

void add_cell(Stages& all, const Stages& cell, const std::string& suffix, const std::vector<std::string>& targets) {
  std::map<std::string, std::string> names;
  for (auto stage : cell) {
    rename_references(stage, names);
    const auto twin = std::ranges::find_if(all, [&](const Stage& earlier) { return does_the_same(stage, earlier); });
    if (twin != all.end() && std::ranges::count(targets, stage.name) == 0) {
      names[stage.name] = twin->name;
    } else {
      names[stage.name] = stage.name + suffix;
      stage.name += suffix;
      all.push_back(std::move(stage));
    }
  }
}

}  // namespace cuimg
