#include "net/oci/session.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "foundation/text/text.hpp"
#include "net/fetch/url.hpp"
#include "net/oci/credentials.hpp"

namespace cuimg {
namespace {

constexpr std::uint64_t largest_reply = 4 << 20;  // what the distribution spec asks registries to take for a manifest

constexpr auto accept_manifests =
    "Accept: application/vnd.oci.image.index.v1+json, application/vnd.oci.image.manifest.v1+json, "
    "application/vnd.docker.distribution.manifest.list.v2+json, application/vnd.docker.distribution.manifest.v2+json";

// Of the first challenge that has it. A quoted value may look like a parameter, so they are read in turn.
std::string parameter(const std::string& challenge, const std::string& name) {
  static const RE2 pair{R"re(([\w-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))re"};
  re2::StringPiece rest{challenge};
  for (std::string key, quoted, bare; RE2::FindAndConsume(&rest, pair, &key, &quoted, &bare);) {
    if (text::lower(key) == name) {
      RE2::GlobalReplace(&quoted, R"(\\(.))", R"(\1)");
      return quoted + bare;
    }
  }
  return "";
}

// A registry that is a proxy, or keeps its repositories below a prefix, knows them by names of its own.
std::vector<std::string> scopes_for(const std::string& challenge, const ImageReference& image,
                                    const std::string& actions) {
  auto scopes = text::split(parameter(challenge, "scope"), " ");
  if (const auto own = fmt::format("repository:{}:{}", image.repository, actions);
      std::ranges::count(scopes, own) == 0) {
    scopes.push_back(own);
  }
  return scopes;
}

// As in docs/content/spec/auth/ of distribution/distribution: token.md for GET, and oauth.md for POST.
HttpRequest token_request(const std::string& challenge, const ImageReference& image, const std::string& actions,
                          const std::optional<RegistryCredentials>& credentials) {
  const auto realm = parse_url(parameter(challenge, "realm")).value_or(Url{});
  if (realm.scheme != "https" && !(realm.scheme == "http" && image.is_loopback() && is_loopback_host(realm.host))) {
    throw bad_reply(image.registry, "names a token server that does not use https");
  }
  const auto scopes = scopes_for(challenge, image, actions);
  std::vector<std::string> query;
  if (const auto service = parameter(challenge, "service"); !service.empty()) {
    query.push_back("service=" + url_escape(service));
  }
  HttpRequest request{.url = realm.text, .limit = largest_reply};
  if (credentials && !credentials->identity_token.empty()) {
    query.push_back("scope=" + url_escape(text::join(scopes, " ")));
    request.body = fmt::format("{}&grant_type=refresh_token&client_id=cuimg&refresh_token={}", text::join(query, "&"),
                               url_escape(credentials->identity_token));
    return request;
  }
  for (const auto& scope : scopes) {
    query.push_back("scope=" + url_escape(scope));
  }
  request.url += (text::contains(realm.text, "?") ? "&" : "?") + text::join(query, "&");
  if (credentials) {
    request.headers = {"Authorization: Basic " + credentials->basic};
  }
  return request;
}

std::string token_in(const HttpReply& reply) {
  const auto answer = nlohmann::json::parse(reply.body, nullptr, false);
  for (const char* key : {"token", "access_token"}) {
    if (const auto token = answer.find(key);
        token != answer.end() && token->is_string() && RE2::FullMatch(token->get<std::string>(), "[!-~]+")) {
      return *token;
    }
  }
  throw bad_reply(reply.url, "has no token");
}

}  // namespace

RegistrySession::RegistrySession(ImageReference image, const Http& http)
    : m_image{std::move(image)},
      m_http{http},
      m_host{m_image.registry == "docker.io" ? "registry-1.docker.io" : m_image.registry},
      m_scheme{m_image.is_loopback() ? "http" : "https"} {}

HttpReply RegistrySession::send(const std::string& path, HttpRequest request) const {
  request.url = fmt::format("{}://{}/v2/{}/{}", m_scheme, m_host, m_image.repository, path);
  request.limit = largest_reply;
  if (!m_authorization.empty()) {
    request.headers.push_back("Authorization: " + m_authorization);
  }
  return m_http.send(request);
}

HttpReply RegistrySession::exchange(const std::string& path, const HttpRequest& request) {
  auto reply = send(path, request);
  if (reply.status == 400 && m_scheme == "http" && !request.put) {  // what a TLS server says to plain HTTP
    m_scheme = "https";
    reply = send(path, request);
  }
  // A challenge from the far end of a redirect is not the registry's, and gets no credentials.
  if (reply.status == 401 && parse_url(reply.url).value_or(Url{}).authority() == m_host) {
    answer_challenge(reply.header("www-authenticate"), request.remove ? "delete" : request.put ? "pull,push" : "pull");
    reply = send(path, request);
  }
  return reply;
}

void RegistrySession::require_success(const HttpReply& reply) const {
  if (reply.status == 401 || reply.status == 403) {
    throw denied();
  }
  if (!reply.ok() && reply.status != 201 && reply.status != 202) {
    throw bad_reply(m_image.registry, fmt::format("has the status {}", reply.status));
  }
}

HttpReply RegistrySession::get(const std::string& path) {
  auto reply = exchange(path, {.headers = {accept_manifests}});
  if (reply.status == 404) {
    throw Error{ExitCode::failed, "image-not-found", fmt::format("there is no image {}", to_string(m_image)),
                "check the name and the tag; if the registry has dropped a pinned image, run `cuimg lock --update`"};
  }
  require_success(reply);
  return reply;
}

std::optional<HttpReply> RegistrySession::find_manifest(const std::string& tag_or_digest) {
  auto reply = exchange("manifests/" + tag_or_digest, {.headers = {accept_manifests}});
  if (reply.status == 404) {
    return std::nullopt;
  }
  require_success(reply);
  return reply;
}

void RegistrySession::put_manifest(const std::string& tag, const HttpReply& manifest) {
  const auto type = "Content-Type: " + manifest.header("content-type");
  require_success(exchange("manifests/" + tag, {.headers = {type}, .body = manifest.body, .put = true}));
}

void RegistrySession::remove_manifest(const std::string& digest) {
  if (const auto reply = exchange("manifests/" + digest, {.remove = true}); reply.status != 404) {
    require_success(reply);
  }
}

void RegistrySession::answer_challenge(const std::string& challenge, const std::string& actions) {
  const auto credentials = find_credentials(m_image);
  m_has_credentials = credentials.has_value();
  if (re2::StringPiece bearer; RE2::PartialMatch(challenge, R"((?i)(?:^|,)\s*(bearer\s.*))", &bearer)) {
    const auto reply = m_http.send(token_request(std::string{bearer}, m_image, actions, credentials));
    if (!reply.ok()) {
      throw denied();
    }
    m_authorization = "Bearer " + token_in(reply);
  } else if (credentials) {
    m_authorization = "Basic " + credentials->basic;
  }
}

Error RegistrySession::denied() const {
  return {ExitCode::failed, "registry-denied",
          fmt::format("access to {} is denied {}, or there is no such image", to_string(m_image),
                      m_has_credentials ? "with the stored credentials" : "without credentials"),
          fmt::format("check the name, then run `docker login {0}` or `podman login {0}`", m_image.registry)};
}

}  // namespace cuimg
