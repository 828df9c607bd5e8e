#pragma once

#include "net/fetch/store.hpp"
#include "recipe/lock/lock.hpp"

namespace cuimg {

// A tar file that holds the lock's set `python` or `sysroot` as /opt/SET. It is made once, from stored packages.
[[nodiscard]] fs::path conda_layer(const Lock& lock, const std::string& set_name, Store& store);

}  // namespace cuimg
