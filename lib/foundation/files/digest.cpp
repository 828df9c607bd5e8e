#include "foundation/files/digest.hpp"

#include <fmt/core.h>
// The launcher is static, and Fedora has no static xxHash, so its code is taken from the header.
#define XXH_STATIC_LINKING_ONLY
#define XXH_IMPLEMENTATION
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <fstream>

namespace cuimg {
namespace {

std::string in_hex(XXH128_hash_t hash) { return fmt::format("{:016x}{:016x}", hash.high64, hash.low64); }

}  // namespace

Digest::Digest() : m_state{XXH3_createState(), [](XXH3_state_t* state) { XXH3_freeState(state); }} {
  XXH3_128bits_reset(m_state.get());
}

Digest& Digest::add(std::string_view label, std::string_view value) {
  const auto field = fmt::format("{}:{}:{}", label, value.size(), value);
  XXH3_128bits_update(m_state.get(), field.data(), field.size());
  return *this;
}

Digest& Digest::add(std::string_view label, const std::vector<std::string>& values) {
  for (const auto& value : values) {
    add(label, value);
  }
  return *this;
}

Digest& Digest::add_file(std::string_view label, const fs::path& file, std::uint64_t length) {
  std::ifstream stream{file, std::ios::binary};
  Digest content;
  std::array<char, 1 << 15> block;
  for (; stream && length > 0; length -= stream.gcount()) {
    stream.read(block.data(), static_cast<std::streamsize>(std::min<std::uint64_t>(block.size(), length)));
    XXH3_128bits_update(content.m_state.get(), block.data(), stream.gcount());
  }
  return add(label, stream.is_open() ? content.hex() : "absent");
}

std::string Digest::hex() const { return in_hex(XXH3_128bits_digest(m_state.get())); }

std::string digest_of_bytes(std::string_view bytes) { return in_hex(XXH3_128bits(bytes.data(), bytes.size())); }

std::string digest_of_file(const fs::path& file) { return Digest{}.add_file("file", file).hex(); }

}  // namespace cuimg
