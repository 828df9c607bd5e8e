#pragma once

#include <optional>
#include <string>

#include "foundation/names/image_reference.hpp"
#include "net/fetch/http.hpp"

namespace cuimg {

// Talks to one repository of a registry, and logs in when it is asked to.
class RegistrySession {
public:
  RegistrySession(ImageReference image, const Http& http);

  // `path` is below the repository, such as "manifests/latest". The reply is ok().
  [[nodiscard]] HttpReply get(const std::string& path);

  // Nothing if the registry has none under this tag or digest.
  [[nodiscard]] std::optional<HttpReply> find_manifest(const std::string& tag_or_digest);

  // Gives a tag to a manifest that find_manifest() has returned.
  void put_manifest(const std::string& tag, const HttpReply& manifest);

  // With all its tags. One that is absent is no error.
  void remove_manifest(const std::string& digest);

private:
  [[nodiscard]] HttpReply exchange(const std::string& path, const HttpRequest& request);
  [[nodiscard]] HttpReply send(const std::string& path, HttpRequest request) const;
  void answer_challenge(const std::string& challenge, const std::string& actions);
  void require_success(const HttpReply& reply) const;
  [[nodiscard]] Error denied() const;

  ImageReference m_image;
  const Http& m_http;
  std::string m_host;
  std::string m_scheme;
  std::string m_authorization;
  bool m_has_credentials = false;
};

}  // namespace cuimg
