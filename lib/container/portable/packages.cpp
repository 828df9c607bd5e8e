#include <fmt/core.h>

#include "container/plan/keys.hpp"
#include "container/plan/lists.hpp"
#include "container/plan/stages.hpp"
#include "container/plan/steps.hpp"
#include "container/plan/unpinned.hpp"
#include "container/portable/fetching.hpp"
#include "foundation/names/image_reference.hpp"
#include "foundation/report/error.hpp"
#include "foundation/text/text.hpp"
#include "inputs/packages/system.hpp"
#include "inputs/packages/wheels.hpp"
#include "recipe/base/definition.hpp"

namespace cuimg {
namespace {

// The distribution's own image stands in for the root of an assembled base.
std::string root_image(const Recipe& recipe, const Lock& lock) {
  if (!is_assembled(lock)) {
    return base_image(lock);
  }
  const auto& base = *find_base_definition(recipe.base);
  if (!base.non_free.empty()) {
    throw Error{
        ExitCode::failed,
        {.id = "not-in-dockerfile",
         .message = fmt::format("a Dockerfile cannot assemble {}: its nvcc is Debian's", base.name),
         .fix = fmt::format("name an nvidia/cuda:{}-devel image as `base`, or use `cuimg render -o DIR`", base.cuda),
         .file = recipe.file,
         .line = recipe.line_of("base")}};
  }
  return to_string(parse_image_reference(fmt::format("debian:{}-slim", base.suite)));
}

class PackageStages {
public:
  PackageStages(Stages build, const Recipe& recipe, const Lock& lock)
      : m_recipe{recipe}, m_lock{lock}, m_root{root_image(recipe, lock)}, m_build{std::move(build)} {}

  Fetching make() && {
    using namespace pin_set;
    add_tools();
    if (is_assembled(m_lock)) {
      add_base();
    }
    fetch_system(pin_set::system, m_root, m_lock.base);
    fetch_system(image_system, m_lock.runtime ? runtime_image(m_lock) : m_root, m_lock.runtime.value_or(m_lock.base));
    for (const auto* set_name : conda_trees) {
      if (m_lock.packages.contains(set_name)) {
        add_conda_tree(set_name);
      }
    }
    for (const auto* set_name : {torch, sdists, build, image}) {
      if (!m_lock.set(set_name).pins.empty()) {
        add(set_name, "tools", fetch_wheels(set_name, "/inputs"));
        for (const auto& folder : {packages_folder(set_name), early_folder(set_name)}) {
          redirect(m_build, folder, "fetch-" + std::string{set_name}, "/inputs");
        }
      }
    }
    m_result.stages += m_build;
    return std::move(m_result);
  }

private:
  void add(const std::string& name, const std::string& from, Steps steps) {
    steps.push_back(end_mounted_stage("cuimg.fetched", name));
    m_result.stages.push_back({"fetch-" + name, from, "", std::move(steps)});
  }

  // Gives a stage the set's list as /pins/SET.txt. It is a copy, so that an engine sees when it changes.
  Step copy_list(const std::string& set_name, const std::string& pinned) {
    const auto file = fmt::format("pins/{}.txt", set_name);
    m_result.files[file] = is_pinned(m_lock) ? pinned : text::join(m_lock.set(set_name).wanted, "\n") + "\n";
    return step::Copy{.source = "cuimg/" + file, .target = "/pins/"};
  }

  [[nodiscard]] bool wants(const std::string& set_name) const {
    return is_pinned(m_lock) ? !m_lock.set(set_name).pins.empty() : !m_lock.set(set_name).wanted.empty();
  }

  // The places that the requirements files name. A folder is the source's.
  std::string flags_of_requirements(std::vector<Mount>& mounts) const {
    std::string flags;
    for (const auto& [option, flag] : Settings{
             {"--index", "--extra-index-url"}, {"--links", "--find-links"}, {"--trusted-host", "--trusted-host"}}) {
      for (auto place : option_values(locked_options(m_lock), option)) {
        if (option != flag && !text::contains(place, "://")) {
          place.insert(0, "/run/source/");
          mounts = {bind_mount("/inputs/source", "/run/source", "source")};
        }
        flags += fmt::format(" {} {}", flag, text::shell_quote(place));
      }
    }
    return flags;
  }

  Steps fetch_wheels(const std::string& set_name, const std::string& folder) {
    auto [steps, flags] = set_name.starts_with("base-") ? TorchIndex{} : torch_index_for(m_recipe, m_lock);
    std::vector<Mount> mounts;
    if (!set_name.starts_with("base-") && set_name != pin_set::torch) {
      flags += flags_of_requirements(mounts);
    }
    return steps +=
           {copy_list(set_name, requirement_list(m_lock.set(set_name).pins)),
            online({fmt::format("tools-python /run/builder fetch.wheels /pins/{}.txt {}{}", set_name, folder, flags)},
                   mounts)};
  }

  Steps fetch_conda(const std::string& set_name, const std::string& prefix) {
    std::string specs;
    for (const auto& pin : m_lock.set(set_name).pins) {
      specs += fmt::format("{}=={}[sha256={}]\n", pin.name, pin.version, pin.sha256);
    }
    return {step::Arg{"CONDA_CHANNEL", "conda-forge"}, copy_list(set_name, specs),
            online({fmt::format(R"(tools-python /run/builder fetch.conda "$CONDA_CHANNEL" /pins/{}.txt {})", set_name,
                                prefix)})};
  }

  // Only an image's own package manager knows its mirrors.
  void fetch_system(const std::string& set_name, const std::string& from, const ImagePin& image) {
    const auto& [wanted, date, pins] = m_lock.set(set_name);
    std::string list;
    for (const auto& pin : pins) {
      std::vector<std::string> words{pin.sha256, pin.file_name(), pin.file};
      list += text::join(words += snapshot_urls(pin, image.facts.distro, date), " ") + "\n";
    }
    if (!list.empty()) {
      add(set_name, from,
          {step::User{"0"}, copy_list(set_name, list),
           online({fmt::format("sh /run/builder/fetch/system.sh fetch /pins/{}.txt /inputs", set_name)})});
      redirect(m_build, packages_folder(set_name), "fetch-" + set_name, "/inputs");
    }
  }

  void add_tools() {
    std::vector<std::string> packages{"ca-certificates", "python3-pip"};
    const auto install =
        with_arguments("sh /run/builder/fetch/system.sh install", packages += source_tools(m_recipe, m_lock));
    // Podman and Buildah do not see that a mounted script has changed.
    const auto tools = digest_of_data({"builder/fetch/", "builder/assemble/", "lib/inputs/packages/data/tools",
                                       "lib/inputs/source/data/left_out.yaml"});
    m_result.stages.push_back(
        {"tools",
         m_root,
         "The programs that fetch the inputs. None of them is in the build or in the final image.",
         {step::User{"0"}, step::Env{{{"SCRIPTS", tools}}}, online({install, "sh /run/builder/fetch/tools.sh"}),
          end_mounted_stage("cuimg.fetched", "tools")}});
    redirect(m_build, "uv", "tools", "/opt/uv");
  }

  void add_conda_tree(const std::string& set_name) {
    const auto prefix = conda_prefix(set_name);
    auto steps = fetch_conda(set_name, prefix);
    extend(std::get<step::Run>(steps.back()),
           {.commands = {fmt::format("tools-python /run/builder assemble.{0} {1} {1}", set_name, prefix),
                         "mkdir -p /inputs/root/opt", fmt::format("mv {} /inputs/root/opt", prefix)}});
    add(set_name, "tools", steps);
    redirect(m_build, set_name + ".tar", "fetch-" + set_name, "/inputs/root");
  }

  void add_base() {
    using namespace pin_set;
    Steps toolkit;
    for (const std::string set_name : {base_wheels, base_wheels_devel}) {
      toolkit += wants(set_name) ? fetch_wheels(set_name, "/packages/" + set_name) : Steps{};
    }
    for (const std::string set_name : {base_conda, base_conda_devel}) {
      toolkit += wants(set_name) ? fetch_conda(set_name, "/packages/" + set_name) : Steps{};
    }
    toolkit.emplace_back(step::Run{
        {builder_mount()},
        {fmt::format("tools-python /run/builder assemble.toolkit /packages /inputs {}", m_lock.platform.machine)}});
    add("toolkit", "tools", toolkit);

    for (auto& stage : m_build) {
      rename_references(stage, {{assembled_image(m_lock, "runtime"), "runtime"}, {base_image(m_lock), "devel"}});
    }
    Stage root{.from = m_root, .steps = install_system_packages(m_lock, base_system)};
    root.steps.emplace_back(step::Copy{"fetch-toolkit", "/inputs/runtime", "/", true});
    auto stages = base_stages(m_lock, root);
    m_build = stages += m_build;
    redirect(m_build, "cuda-devel.tar", "fetch-toolkit", "/inputs/devel");
    fetch_system(base_system, m_root, m_lock.base);
    fetch_system(base_system_devel, m_root, m_lock.base);
  }

  const Recipe& m_recipe;
  const Lock& m_lock;
  std::string m_root;
  Stages m_build;
  Fetching m_result;
};

}  // namespace

Fetching with_fetched_packages(Stages build, const Recipe& recipe, const Lock& lock) {
  return PackageStages{std::move(build), recipe, lock}.make();
}

}  // namespace cuimg
