#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "release/publish/catalog.hpp"

// A series is the nightlies that stand in for one another: those of one recipe and project for one stack, Python and
// processor. It is ordered by date, and within a day by the time of publishing.
namespace cuimg {

// The inputs of the last wheel of every series.
[[nodiscard]] std::set<std::string> current_nightly_inputs(const Catalog& catalog);

// Of one project's series, the last wheels that are not yanked. The latest come first.
[[nodiscard]] std::vector<Listing> last_nightlies(const std::vector<Listing>& wheels);

// The nightlies that have an image in `repository`, by its variant, each with its latest first.
using ImageSeries = std::map<std::string, std::vector<Listing>>;
[[nodiscard]] ImageSeries image_series(const Catalog& catalog, const std::string& repository);

// What `latest` names in one of those: the first that has passed on a GPU and is not yanked. Null if none has.
[[nodiscard]] const Listing* last_verified(const std::vector<Listing>& series);

// The nightlies of these recipes that have expired: those that `keep` later ones follow in their series, or `keep`
// later dates in their recipe, not counting yanked ones. A series keeps its last, and an image's variant its last
// verified. With 0, none.
[[nodiscard]] std::vector<Listing> surplus_nightlies(const Catalog& catalog, const std::set<std::string>& recipes,
                                                     std::size_t keep);

// Installers would order one day's nightlies by their commits' hashes, so all but the last are shown as yanked.
void yank_superseded(std::vector<Listing>& wheels);

}  // namespace cuimg
