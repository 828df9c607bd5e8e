#include "release/publish/series.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "foundation/text/text.hpp"

namespace cuimg {
namespace {

// Of the platform tag only the last word counts: the glibc before it may move from one nightly to the next.
std::string series_name(const Listing& wheel) {
  const auto parts = text::split(wheel.file, "-");
  return fmt::format("{} {} {} {} {}", wheel.nightly->recipe, wheel.stack, parts.end()[-3], parts.end()[-2],
                     text::split(parts.back(), "_").back());
}

// The series among one project's wheels, each with its last wheel first. It points at const wheels if they are.
template <typename Wheels>
auto series_in(Wheels& wheels) {
  std::map<std::string, std::vector<decltype(wheels.data())>> all;
  for (auto wheel = wheels.rbegin(); wheel != wheels.rend(); ++wheel) {
    if (wheel->nightly) {
      all[series_name(*wheel)].push_back(&*wheel);
    }
  }
  for (auto& [name, series] : all) {
    std::ranges::stable_sort(series, std::greater{}, [](const Listing* wheel) { return wheel->nightly->date; });
  }
  return all;
}

// The wheels' order is that of publishing.
void put_latest_first(std::vector<Listing>& wheels) {
  std::ranges::reverse(wheels);
  std::ranges::stable_sort(wheels, std::greater{}, [](const Listing& wheel) { return wheel.nightly->date; });
}

// What decides whether a nightly may go, besides its own series.
struct Retention {
  std::map<std::string, std::set<std::string>> dates;  // by recipe
  std::set<std::string> latest_images;                 // digests

  explicit Retention(const Catalog& catalog) {
    std::set<std::string> repositories;
    for (const auto& [project, wheels] : catalog.projects) {
      for (const auto& wheel : wheels) {
        if (const auto& mark = wheel.nightly; mark && !wheel.yanked) {
          dates[mark->recipe].insert(mark->date);
          repositories.insert(mark->image ? mark->image->repository : "");
        }
      }
    }
    for (const auto& repository : repositories) {
      for (const auto& [variant, series] : image_series(catalog, repository)) {
        if (const auto* latest = last_verified(series)) {
          latest_images.insert(latest->nightly->image->digest);
        }
      }
    }
  }

  [[nodiscard]] std::size_t dates_after(const NightlyMark& mark) {
    const auto& own = dates[mark.recipe];
    return std::distance(own.upper_bound(mark.date), own.end());
  }
};

}  // namespace

std::vector<Listing> last_nightlies(const std::vector<Listing>& wheels) {
  std::set<const Listing*> last;  // in the order of `wheels`
  for (const auto& [name, series] : series_in(wheels)) {
    if (const auto found = std::ranges::find_if(series, [](const auto* wheel) { return !wheel->yanked; });
        found != series.end()) {
      last.insert(*found);
    }
  }
  std::vector<Listing> ordered;
  std::ranges::transform(last, std::back_inserter(ordered), [](const Listing* wheel) { return *wheel; });
  put_latest_first(ordered);
  return ordered;
}

ImageSeries image_series(const Catalog& catalog, const std::string& repository) {
  ImageSeries all;
  for (const auto& [project, wheels] : catalog.projects) {
    for (const auto& wheel : wheels) {
      if (const auto& mark = wheel.nightly; mark && mark->image && mark->image->repository == repository) {
        all[mark->image->variant].push_back(wheel);
      }
    }
  }
  for (auto& [variant, series] : all) {
    std::ranges::stable_sort(series, {}, &Listing::published);  // an image may hold several projects
    put_latest_first(series);
  }
  return all;
}

const Listing* last_verified(const std::vector<Listing>& series) {
  const auto is_good = [&](const Listing& wheel) {
    return wheel.is_verified() && std::ranges::none_of(series, [&](const Listing& other) {
             return other.yanked && other.nightly->image == wheel.nightly->image;
           });
  };
  const auto found = std::ranges::find_if(series, is_good);
  return found == series.end() ? nullptr : &*found;
}

std::set<std::string> current_nightly_inputs(const Catalog& catalog) {
  std::set<std::string> inputs;
  for (const auto& [project, wheels] : catalog.projects) {
    for (const auto& [name, series] : series_in(wheels)) {
      inputs.insert(series.front()->nightly->inputs);
    }
  }
  return inputs;
}

std::vector<Listing> surplus_nightlies(const Catalog& catalog, const std::set<std::string>& recipes, std::size_t keep) {
  if (keep == 0) {
    return {};
  }
  Retention retention{catalog};
  std::vector<Listing> surplus;
  for (const auto& [project, wheels] : catalog.projects) {
    for (const auto& [name, series] : series_in(wheels)) {
      std::size_t kept = 0;
      for (const auto* wheel : series) {
        const auto& mark = *wheel->nightly;
        const bool is_old = kept >= keep || (kept > 0 && retention.dates_after(mark) >= keep);
        const bool is_latest = mark.image && retention.latest_images.contains(mark.image->digest);
        if (is_old && !is_latest && recipes.contains(mark.recipe)) {
          surplus.push_back(*wheel);
        } else if (!wheel->yanked) {
          ++kept;
        }
      }
    }
  }
  return surplus;
}

void yank_superseded(std::vector<Listing>& wheels) {
  for (const auto& [name, series] : series_in(wheels)) {
    const Listing* later = nullptr;
    for (auto* wheel : series) {
      if (wheel->yanked) {
        continue;
      }
      if (later != nullptr && later->nightly->date == wheel->nightly->date) {
        wheel->yanked = "superseded by " + later->version();
      } else {
        later = wheel;
      }
    }
  }
}

}  // namespace cuimg
