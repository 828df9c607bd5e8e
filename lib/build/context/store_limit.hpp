#pragma once

#include <cstdint>

#include "net/fetch/store.hpp"
#include "recipe/lock/lock.hpp"

namespace cuimg {

// Marks the lock's downloads as used, and then deletes the least recently used downloads and git mirrors beyond `limit`
// bytes. An offline store keeps all, as it could not fetch one again.
void trim_store(const Store& store, const Lock& lock, std::uint64_t limit);

}  // namespace cuimg
