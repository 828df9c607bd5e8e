#include "sharedcache/shared_storage.hpp"

#include <fmt/core.h>

#include <random>
#include <thread>

#include "process/interrupt.hpp"
#include "text/redact.hpp"
#include "text/text.hpp"

namespace cuimg {
namespace {

constexpr std::string_view s3_scheme = "s3://";
constexpr std::chrono::seconds cache_patience{10};
constexpr int most_update_attempts = 50;
constexpr int longest_update_pause_ms = 200;

}  // namespace

SharedStorage::SharedStorage(const std::string& target, Http http)
    : m_place{target}, m_on_s3{target.starts_with(s3_scheme)}, m_http{std::move(http)} {
  m_http.set_patience(cache_patience);
  m_place.erase(0, m_on_s3 ? s3_scheme.size() : 0);
  if (m_place.empty() || text::contains(m_place, "://")) {
    throw Error{ExitCode::bad_input, "bad-usage",
                fmt::format("'{}' cannot be a shared cache", text::without_credentials(target)),
                "name a folder or s3://BUCKET/PREFIX"};
  }
}

std::unique_ptr<Storage> SharedStorage::open() const {
  return m_on_s3 ? open_s3_storage(m_place, m_http) : open_folder_storage(m_place);
}

std::optional<std::string> SharedStorage::read(const std::string& key) const {
  auto stored = open()->read(key);
  return stored ? std::optional{std::move(stored->content)} : std::nullopt;
}

void SharedStorage::store(const std::string& key, const fs::path& file, const std::string& sha256) const {
  if (m_on_s3) {
    open()->copy_in(key, file, sha256);
    return;
  }
  StagedFile staged{fs::path{m_place} / key};  // a folder's Storage would take one writer at a time
  copy_whole_file(file, staged.path());
  staged.publish();
}

void SharedStorage::update(const std::string& key,
                           const std::function<std::string(std::optional<std::string>)>& change) const {
  const auto storage = open();
  storage->begin_writing();
  for (int attempt = 0; attempt < most_update_attempts; ++attempt) {
    const auto old = storage->read(key);
    if (storage->write(key, change(old ? std::optional{old->content} : std::nullopt), old ? old->version : "")) {
      return;
    }
    throw_if_interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds{std::random_device{}() % longest_update_pause_ms});
  }
  throw Error{ExitCode::unavailable, "shared-cache-unavailable", "other writers came first every time"};
}

}  // namespace cuimg
