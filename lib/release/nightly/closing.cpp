#include "release/nightly/closing.hpp"

#include <algorithm>
#include <set>

#include "release/publish/image_tags.hpp"
#include "release/publish/index.hpp"

namespace cuimg {
namespace {

constexpr auto row_of_tags = "tags of the images";

class Closing {
public:
  Closing(const RecipeOutcome& recipe, const NightlyOptions& options, Report& report)
      : m_recipe{recipe},
        m_options{options},
        m_report{report},
        m_storage{open_storage(parse_destination(options.publish.target))},
        m_index{*m_storage, options.publish.dry_run} {
    if (!options.images.empty() && !options.publish.dry_run) {
      m_images.emplace(options.images, recipe.name);
    }
  }

  void run(Tally& tally) {
    Night night{m_recipe.name, m_options.date, m_options.keep, m_recipe.cells};
    credit_earlier_runs(night);
    std::optional<Error> untagged;
    if (m_images) {
      bool moved = false;
      untagged = tally.attempt("", [&](Report& notes) { moved = set_tags(notes); });
      night.cells.push_back({row_of_tags,
                             untagged ? "failed"
                             : moved  ? "published"
                                      : "unchanged",
                             untagged ? untagged->finding() : Finding{}});
    }
    const auto is_current = [](const CellOutcome& cell) {
      return cell.state == "published" || cell.state == "unchanged";
    };
    // `latest` must have left an image before that goes.
    if (!untagged && std::ranges::any_of(m_recipe.cells, is_current)) {
      tally.attempt("", [&](Report& notes) { drop_expired(notes); });
    }
    m_index.add_run(night);
  }

private:
  // A run of this date that was killed has left its wheels in the catalog, and nothing in the grid.
  void credit_earlier_runs(Night& night) const {
    std::set<std::string> published;
    for (const auto& [project, wheels] : m_index.catalog().projects) {
      for (const auto& wheel : wheels) {
        if (const auto& mark = wheel.nightly; mark && mark->recipe == night.recipe && mark->date == night.date) {
          published.insert(mark->cell);
        }
      }
    }
    for (auto& [cell, state, cause] : night.cells) {
      state = state == "unchanged" && published.contains(cell) ? "published" : state;
    }
  }

  // A run beside this one may have published meanwhile, and this one have put `latest` back. So it looks again.
  bool set_tags(Report& notes) {
    for (decltype(Catalog::projects) seen; seen != m_index.catalog().projects; m_index.load()) {
      seen = m_index.catalog().projects;
      m_images.value().set_tags(m_index.catalog(), m_recipe.matrix, notes);
    }
    for (const auto& image : notes.results.images.value_or(std::vector<result::Image>{})) {
      m_report.say("tagged " + image.name);
      m_report.results.images.value().push_back(image);
    }
    return notes.results.images.has_value();
  }

  // The images go first: only the catalog knows them.
  void drop_expired(Report& notes) {
    const auto remove_images = [&](const std::vector<Listing>& expired) {
      if (m_images) {
        m_images->remove(expired, m_index.catalog(), notes);
      }
    };
    for (const auto& wheel : m_index.drop_nightlies({m_recipe.name}, m_options.keep, remove_images)) {
      m_report.results.dropped.value().push_back(wheel.file);
      m_report.say((m_options.publish.dry_run ? "would drop " : "dropped ") + wheel.file);
    }
  }

  const RecipeOutcome& m_recipe;
  const NightlyOptions& m_options;
  Report& m_report;
  std::unique_ptr<Storage> m_storage;
  StaticIndex m_index;
  std::optional<NightlyImages> m_images;
};

}  // namespace

void close_run(const std::vector<RecipeOutcome>& recipes, const NightlyOptions& options, Tally& tally, Report& report) {
  report.results.dropped.emplace();
  if (!options.images.empty()) {
    report.results.images.emplace();
  }
  if ((!options.does(Phase::publish) && !options.publish.dry_run) ||
      parse_destination(options.publish.target).kind == Destination::Kind::upload) {
    return;
  }
  for (const auto& recipe : recipes) {
    tally.attempt("", [&](Report& /*notes*/) { Closing{recipe, options, report}.run(tally); });
  }
}

}  // namespace cuimg
