#include "release/nightly/nightly.hpp"

#include "recipe_flags.hpp"
#include "sharing_flags.hpp"

namespace cuimg {
namespace {

class NightlyCommand : public Command {
public:
  [[nodiscard]] Help help() const override {
    return {"nightly",
            "Build, smoke-test and publish nightly wheels and images for what changed upstream",
            {"cuimg nightly recipes/*.yaml --to s3://bucket/nightly --images oci://ghcr.io/team --keep 14",
             "cuimg nightly recipe.yaml --to /srv/wheels --dry-run",
             "cuimg nightly recipe.yaml --phase build --cell python=3.12"}};
  }

  void declare(Arguments& arguments) override {
    arguments.positionals("RECIPE", m_options.recipes, "One or more recipes");
    arguments.option("--to TARGET", m_options.publish.target, "A folder, s3://BUCKET/PREFIX or an upload URL");
    arguments.option("--images PLACE", m_options.images,
                     "Also publish each recipe's images, below oci://REGISTRY/PATH");
    arguments.option("-o,--output DIR", m_output,
                     "The work folder, with a subfolder for each cell; keep it between runs");
    declare_cells(arguments, m_options.cells);
    arguments.option("--keep N", m_keep, "Remove all but the last N nightlies of each cell");
    arguments.option("--date YYYYMMDD", m_date, "The date of new versions; by default today in UTC");
    arguments.option("--phase plan|build|smoke|publish", m_phase, "Run only this phase");
    arguments.flag("--allow-unverified", m_options.publish.allow_unverified,
                   "Also publish wheels whose smoke test is pending or partial");
    arguments.flag("--dry-run", m_options.publish.dry_run, "Show what would be built, and write nothing");
    declare_engine(arguments, m_options.host);
    m_sharing.declare(arguments);
  }

  void run(Report& report, Progress& progress) override {
    m_options.sharing = m_sharing.value();
    m_options.host.output = m_output;
    m_options.keep = parse_keep(m_keep);
    m_options.date = parse_nightly_date(m_date);
    m_options.phase = parse_phase(m_phase);
    run_nightly(m_options, report, progress);
  }

private:
  NightlyOptions m_options;
  SharingFlags m_sharing;
  std::string m_output = "nightly";
  std::string m_keep;
  std::string m_date;
  std::string m_phase;
};

}  // namespace

std::unique_ptr<Command> make_nightly_command() { return std::make_unique<NightlyCommand>(); }

}  // namespace cuimg
