#include "container/plan/layers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "inputs/packages/pins.hpp"

namespace cuimg {
namespace {

constexpr std::uint64_t largest_layer = std::uint64_t{600} << 20;  // in the sizes of the packages' files

}  // namespace

std::uint64_t size_of(const Pins& pins) {
  std::uint64_t size = 0;
  for (const auto& pin : pins) {
    size += pin.size;
  }
  return size;
}

std::vector<Pins> early_layers(const Lock& lock, const std::string& set_name) {
  auto wheels = set_name == pin_set::torch || set_name == pin_set::image ? lock.set(set_name).pins : Pins{};
  std::erase_if(wheels, [](const Pin& pin) { return pin.kind() != Pin::Kind::wheel; });
  std::ranges::stable_sort(wheels, std::greater{}, &Pin::size);
  std::vector<Pins> layers;
  for (auto wheel = wheels.begin(); size_of({wheel, wheels.end()}) > largest_layer;) {
    auto& layer = layers.emplace_back();
    while (wheel != wheels.end() && (layer.empty() || size_of(layer) + wheel->size <= largest_layer)) {
      layer.push_back(*wheel++);
    }
  }
  return layers;
}

Pins last_layer(const Lock& lock, const std::string& set_name) {
  auto rest = lock.set(set_name).pins;
  for (const auto& layer : early_layers(lock, set_name)) {
    rest = without(rest, layer);
  }
  return rest;
}

std::vector<std::string> toolkit_layers(const Lock& lock) {
  std::vector<std::string> tars;
  while (tars.size() <= size_of(lock.set(pin_set::base_wheels).pins) / (largest_layer * 2 / 3)) {
    tars.push_back(fmt::format("cuda-runtime-{}.tar", tars.size() + 1));
  }
  return tars;
}

}  // namespace cuimg
