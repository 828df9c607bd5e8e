#pragma once

#include <optional>
#include <string>
#include <vector>

#include "net/fetch/store.hpp"
#include "recipe/lock/lock.hpp"

namespace cuimg {

struct WheelQuery {
  std::vector<std::string> requirements;
  std::string python;                 // "3.12"
  std::string glibc;                  // "2.36", or empty
  Pins preferred;                     // kept where they still fit
  std::vector<std::string> excludes;  // packages that are there already
  Platform platform = linux_amd64;

  // Of a requirements file: "--index URL", "--links PLACE", "--trusted-host HOST", "--no-binary NAME",
  // "--constraint REQUIREMENT" and "--pre". A place that is no URL is below `source`.
  std::vector<std::string> options;
  fs::path source;
  bool compiles = false;  // an sdist will do also where its release has wheels for other Pythons

  // A folder of empty wheels, for the packages of an image. Each gets no pin, unless it is one of `replaceable`, or
  // `may_shadow` and its version does not fit.
  fs::path installed;
  std::vector<std::string> replaceable;
  bool may_shadow = false;
};

// Resolves with uv, against the indexes that the host's pip uses. It runs no package's code.
// A package gets an sdist only if no wheel will do and the release has none at all; setuptools then comes along.
[[nodiscard]] Pins resolve_wheels(const WheelQuery& query, Store& store);

// Where these pins of the lock can be downloaded today.
[[nodiscard]] std::vector<Download> locate_wheels(const Pins& pins, const Lock& lock, Store& store);

// The values of one kind of WheelQuery::options.
[[nodiscard]] std::vector<std::string> option_values(const std::vector<std::string>& options, const std::string& flag);

// Those options, as a lock keeps them.
[[nodiscard]] const std::vector<std::string>& locked_options(const Lock& lock);

// The bounds that this torch needs on other packages and does not state, but for those that `requirements` bound.
[[nodiscard]] std::vector<std::string> unstated_bounds(const std::string& torch,
                                                       const std::vector<std::string>& requirements);

// "cu128" or "nightly/cu128", if the requirements name that flavour of torch: PyPI can hold no version with a "+".
[[nodiscard]] std::optional<std::string> flavour_on_torch_index(const std::vector<std::string>& requirements);

// The same for the torch of a lock, any of whose sets may have files from that index.
[[nodiscard]] std::optional<std::string> locked_torch_flavour(const Lock& lock);

// "torch==2.11.0" for a recipe's 2.11.0+cu130, since that flavour is the plain wheel.
[[nodiscard]] std::string torch_requirement(const std::string& torch, const Platform& platform = linux_amd64);

}  // namespace cuimg
