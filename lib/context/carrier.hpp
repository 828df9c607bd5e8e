#pragma once

#include <cstdint>

#include "engine/engine.hpp"
#include "objcache/exchange.hpp"

namespace cuimg {

// The most that the compile cache may hold: $CUIMG_CACHE_LIMIT, or the default.
[[nodiscard]] std::uint64_t compile_cache_limit();

// For an engine that cannot mount the host's compile cache, and may be on another machine. It carries what differs
// between that cache and the engine's own, so a pruned or new engine loses nothing.
class CacheCarrier {
public:
  CacheCarrier(const Engine& engine, const fs::path& home);

  void carry_in();   // before a compile
  void carry_out();  // after it, however it ended

private:
  // Gives the files that the engine lacks, if its list is known, and takes those that the host lacks.
  CacheList exchange(bool give);

  const Engine& m_engine;
  fs::path m_home;
  fs::path m_cache;
  CacheList m_in_engine;
};

}  // namespace cuimg
