
#include "build/matrix/build_cell.hpp"
#include "foundation/report/bad_usage.hpp"
#include "recipe_flags.hpp"
#include "sharing_flags.hpp"

namespace cuimg {
namespace {

class BuildCommand : public Command {
public:
  [[nodiscard]] Help help() const override {
    return {"build",
            "Build a recipe into a wheel and an image",
            {"cuimg build recipe.yaml", "cuimg build recipe.yaml --locked --offline -o wheels --json",
             "cuimg build recipe.yaml --cell python=3.12"}};
  }

  void declare(Arguments& arguments) override {
    m_recipe.declare_with_engine(arguments);
    arguments.option("-o,--output DIR", m_output, "The folder for the wheel, log and report");
    arguments.flag("--locked", m_lock_options.frozen, "Refuse a missing or stale lock");
    arguments.flag("--no-cache", m_no_cache, "Recompile everything; the results are still cached");
    arguments.flag("--no-shortcuts", m_no_shortcuts, "Give the compilers every file whole; it is slower");
    arguments.flag("--no-image", m_no_image, "Build the wheel, and no image");
    arguments.flag("--oci-archive", m_oci_archive, "Also write the image to image.oci.tar, as for Apptainer");
    m_sharing.declare(arguments);
  }

  void run(Report& report, Progress& progress) override {
    report.results.wheels.emplace();
    if (m_oci_archive && (m_no_image || m_sharing.value().shard)) {
      throw bad_usage("--oci-archive needs an image, and --no-image and --shard make none", "leave one of them out");
    }
    m_recipe.host.output = m_output;
    const BuildOptions build{.compile = {.read_cache = !m_no_cache, .shortcuts = !m_no_shortcuts},
                             .make_image = !m_no_image,
                             .oci_archive = m_oci_archive,
                             .sharing = m_sharing.value()};
    build_cells(m_recipe.cells(report), {m_recipe.host, m_lock_options, build}, report, progress);
  }

private:
  RecipeFlags m_recipe;
  std::string m_output = default_output;
  LockOptions m_lock_options;
  SharingFlags m_sharing;
  bool m_no_cache = false;
  bool m_no_shortcuts = false;
  bool m_no_image = false;
  bool m_oci_archive = false;
};

}  // namespace

std::unique_ptr<Command> make_build_command() { return std::make_unique<BuildCommand>(); }

}  // namespace cuimg
