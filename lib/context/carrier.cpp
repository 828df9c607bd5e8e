#include "context/carrier.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "dockerfile/dockerfile.hpp"
#include "objcache/store.hpp"
#include "payload/launcher.hpp"
#include "report/error.hpp"
#include "text/size.hpp"

namespace cuimg {

std::uint64_t compile_cache_limit() {
  const auto wanted = env_var("CUIMG_CACHE_LIMIT");
  const auto limit = wanted ? text::to_size(*wanted) : default_cache_limit;
  if (!limit) {
    throw Error{ExitCode::bad_input, "bad-usage", fmt::format("CUIMG_CACHE_LIMIT is '{}', which is no size", *wanted),
                "write a size with its unit, such as 40GiB"};
  }
  return *limit;
}

CacheCarrier::CacheCarrier(const Engine& engine, const fs::path& home)
    : m_engine{engine}, m_home{home}, m_cache{home / compile_cache_folder} {}

CacheList CacheCarrier::exchange(bool give) {
  const TempDir work{m_home / "tmp"};
  write_file(work / "in/launcher", launcher_program(), true);
  write_file(work / "in/list", to_string(list_cache(m_cache)));
  if (give) {
    copy_news(m_cache, m_in_engine, work / "in/files");
  }
  // ONCE is new each time, so that the step runs. --no-cache would empty the cache mount.
  const auto dockerfile = fmt::format(R"(FROM scratch AS exchange
ENV ONCE={}
RUN --mount=type=bind,target=/in {} ["/in/launcher", "exchange", "/in", "/var/cache/cuimg", "/out"]
FROM scratch
COPY --from=exchange /out /
)",
                                      std::random_device{}(), compile_cache_mount);
  const auto outcome =
      m_engine.build({.context = work / "in", .dockerfile = dockerfile, .output = work / "out", .keep_layers = false});
  if (!outcome.succeeded) {
    throw Error{ExitCode::failed,
                {.id = "engine-failed",
                 .message = m_engine.name() + " failed to carry the compile cache",
                 .fix = "check the engine's free space",
                 .evidence = last_lines(outcome.last_output)}};
  }
  copy_news(work / "out/files", {}, m_cache);
  return parse_cache_list(read_file(work / "out/list"));
}

void CacheCarrier::carry_in() {
  m_in_engine = exchange(false);
  if (std::ranges::any_of(list_cache(m_cache), [&](const auto& file) { return !m_in_engine.contains(file.first); })) {
    m_in_engine = exchange(true);
  }
}

void CacheCarrier::carry_out() {
  const auto after = exchange(false);
  for (const auto& entry : list_cache(m_cache)) {
    const auto& name = entry.first;
    if (after.contains(name) && m_in_engine.contains(name) && after.at(name).used != m_in_engine.at(name).used) {
      std::error_code evicted;
      fs::last_write_time(m_cache / name, fs::file_time_type::clock::now(), evicted);
    }
  }
  ObjectStore{m_cache, compile_cache_limit()}.trim();
}

}  // namespace cuimg
