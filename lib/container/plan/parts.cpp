#include "container/plan/parts.hpp"

#include <fmt/core.h>

#include "container/plan/keys.hpp"
#include "container/plan/layers.hpp"
#include "container/plan/printer.hpp"
#include "container/plan/stages.hpp"
#include "container/plan/steps.hpp"
#include "foundation/files/sha256.hpp"
#include "foundation/text/text.hpp"

namespace cuimg {
namespace {

// Takes stages out of a plan, which then refers to their images. A stage that only renames an image will not do, since
// Buildah takes that image for one of its own making, and removes it.
class Splitter {
public:
  explicit Splitter(Stages plan) : m_rest{std::move(plan)} {}

  [[nodiscard]] const Stages& rest() const { return m_rest; }

  // Those that the plan has.
  Stages take(const std::vector<std::string>& names) {
    Stages taken;
    for (const auto& name : names) {
      if (const auto* stage = find_stage(m_rest, name)) {
        taken.push_back(*stage);
        std::erase_if(m_rest, [&](const Stage& other) { return other.name == name; });
      }
    }
    return taken;
  }

  // The last of the stages becomes an image. `inputs` names what it reads and its text does not tell.
  SharedStage share(Stages stages, const std::string& installs, const std::string& inputs = {}) {
    const auto name = stages.back().name;
    // Docker 28 cannot mount an image with a longer name.
    const auto image = fmt::format("localhost/cuimg/stage:{}-{:.12}", name, sha256(print_dockerfile(stages) + inputs));
    // No image may get two names, since Buildah writes the newer into the history of what is built on it.
    stages.back().steps.emplace_back(step::Label{{{"cuimg.stage", image}}});
    for (auto& stage : m_rest) {
      rename_references(stage, {{name, image}});
    }
    return {name, installs, image, std::move(stages)};
  }

private:
  Stages m_rest;
};

std::uint64_t unpacked_size(const std::string& stage, const Lock& lock) {
  using namespace pin_set;
  const auto sets = stage == "toolchain"  ? std::vector{pin_set::system, sysroot, build}
                    : stage == "required" ? std::vector{image_system, image}
                                          : std::vector{python, torch};
  double size = 0;
  for (const auto* name : sets) {
    size += static_cast<double>(size_of(lock.set(name).pins)) * usual_growth;
  }
  return static_cast<std::uint64_t>(size);
}

Job as_job(const Stage& stage) {
  Job job{.image = stage.from};
  for (const auto& step : stage.steps) {
    if (const auto* env = std::get_if<step::Env>(&step)) {
      job.environment += env->values;
    } else if (const auto* copy = std::get_if<step::Copy>(&step)) {
      job.copies.emplace_back(copy->source, copy->target);
    } else if (const auto* run = std::get_if<step::Run>(&step)) {
      job.command = text::replace_all(text::join(run->commands, " && "), "\n", " ");
      for (const auto& mount : run->mounts) {
        if (mount.kind == Mount::Kind::bind) {
          job.image_mounts.emplace_back(mount.from, mount.source);
        }
      }
    }
  }
  return job;
}

// Each step costs an engine a container or a commit. Where no layer is kept, one can do the work of all.
Stage in_one_step(const Stages& chain) {
  step::Run all;
  for (const auto& stage : chain) {
    for (const auto& step : stage.steps) {
      if (const auto* copy = std::get_if<step::Copy>(&step)) {
        const auto mounted = "/run/copied" / fs::path{copy->source}.filename();
        extend(all, {{bind_mount(copy->source, mounted, copy->from)},
                     {"mkdir -p " + fs::path{copy->target}.parent_path().string(),
                      fmt::format("cp -R {} {}", mounted.string(), copy->target)}});
      } else {
        extend(all, std::get<step::Run>(step));
      }
    }
  }
  return {chain.back().name, chain.front().from, "", {all}};
}

}  // namespace

BuildParts split_build(const Recipe& recipe, const Lock& lock, bool image_mounts) {
  Splitter plan{plan_build(recipe, lock)};
  BuildParts parts;
  const auto python =
      plan.share(plan.take({"python"}), "Python and its packages", conda_layer_key(lock, pin_set::python));
  parts.shared = {python,
                  plan.share(plan.take({"toolchain"}), "the build's tools", conda_layer_key(lock, pin_set::sysroot))};
  if (const auto required = plan.take({"compiler", "required"}); !required.empty()) {
    parts.shared.push_back(plan.share(required, "what the wheel requires"));
  }

  parts.compile = as_job(plan.take({"compile", stage::wheel}).front());
  if (!image_mounts && !parts.compile.image_mounts.empty()) {
    Stage copy{.name = "compile", .from = parts.compile.image};
    for (const auto& [image, folder] : std::exchange(parts.compile.image_mounts, {})) {
      copy.steps.emplace_back(step::Copy{image, folder, folder});
    }
    parts.shared.push_back(Splitter{{}}.share({copy}, "Python beside the compilers"));
    parts.compile.image = parts.shared.back().image;
  }

  for (auto& shared : parts.shared) {
    shared.size = unpacked_size(shared.name, lock);
  }

  parts.image = {{"compile", "scratch", "", {step::Copy{.source = "out", .target = "/out"}}}};
  parts.image += plan.rest();

  Splitter checks{parts.image};
  auto chain = checks.take({"installed", "check"});
  redirect(chain, "/out", "", "out", "compile");
  parts.check = {in_one_step(chain)};
  parts.check += checks.take({stage::checked});
  return parts;
}

}  // namespace cuimg
