#include "net/fetch/http.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>
#include <thread>

#include "foundation/process/interrupt.hpp"
#include "foundation/process/process.hpp"
#include "foundation/text/redact.hpp"
#include "net/fetch/transfer.hpp"

namespace cuimg {
namespace {

using namespace std::chrono_literals;

constexpr int most_attempts = 6;
constexpr int most_attempts_unreachable = 3;  // a machine with no network should hear so soon
constexpr auto first_delay = 250ms;
constexpr auto longest_retry_after = 120s;

using Handle = std::unique_ptr<CURL, decltype(&curl_easy_cleanup)>;

void sleep_unless_interrupted(std::chrono::milliseconds time) {
  for (; time > 0ms; time -= 50ms) {
    throw_if_interrupted();
    std::this_thread::sleep_for(50ms);
  }
}

bool is_passing_trouble(long status) {
  return status == 408 || status == 429 || (status >= 500 && status != 501 && status != 505);
}

// How often a transfer that ended with `code` is worth trying.
int attempts_for(CURLcode code) {
  switch (code) {
    case CURLE_OK:
    case CURLE_PARTIAL_FILE:
    case CURLE_GOT_NOTHING:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
      return most_attempts;
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_CONNECT:
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_OPERATION_TIMEDOUT:
      return most_attempts_unreachable;
    default:
      return 1;
  }
}

// The system's bundle is looked for here, as the static program's libcurl was built on another system.
std::string default_ca_file() {
  if (auto named = ca_file_from_environment(); !named.empty()) {
    return named;
  }
  for (const char* bundle : {"/etc/ssl/certs/ca-certificates.crt",                 // Debian, Ubuntu, Alpine, Arch
                             "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // RHEL, Fedora
                             "/etc/ssl/ca-bundle.pem"}) {                          // SUSE
    if (access(bundle, R_OK) == 0) {
      return bundle;
    }
  }
  return {};
}

class StringSink : public HttpSink {
public:
  void begin(std::uint64_t, std::uint64_t) override { text.clear(); }
  void append(std::string_view bytes) override { text += bytes; }

  std::string text;
};

}  // namespace

// Idle handles, each of which keeps its connections open for the next request.
class Http::Connections {
public:
  Connections() { curl_global_init(CURL_GLOBAL_DEFAULT); }

  // The handle comes back when the loan ends.
  std::shared_ptr<CURL> lend() {
    const std::scoped_lock lock{m_mutex};
    if (m_idle.empty()) {
      m_idle.emplace_back(curl_easy_init(), curl_easy_cleanup);
    }
    auto* handle = m_idle.back().release();
    m_idle.pop_back();
    return {handle, [this](CURL* returned) {
              const std::scoped_lock lock{m_mutex};
              m_idle.emplace_back(returned, curl_easy_cleanup);
            }};
  }

private:
  std::mutex m_mutex;
  std::vector<Handle> m_idle;
};

std::string HttpReply::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

Http::Http(bool offline)
    : m_connections{std::make_shared<Connections>()},
      m_offline{offline},
      m_ca_file{default_ca_file()},
      m_sleep{sleep_unless_interrupted} {}

HttpReply Http::send(const HttpRequest& request) const {
  StringSink sink;
  auto reply = stream(request, sink);
  if (reply.ok()) {
    reply.body = std::move(sink.text);
  }
  return reply;
}

HttpReply Http::stream(const HttpRequest& request, HttpSink& sink) const {
  const auto url = parse_url(request.url);
  if (!url || (url->scheme != "https" && url->scheme != "http" && url->scheme != "file")) {
    throw Error{ExitCode::bad_input, "bad-url",
                fmt::format("'{}' is not an https, http or file URL", text::without_credentials(request.url)),
                "correct the address"};
  }
  require_online(url->text);
  const auto handle = m_connections->lend();
  const bool trusted = std::ranges::any_of(
      m_trusted_hosts, [&](const auto& host) { return host == url->host || host == url->authority(); });
  auto furthest = sink.resume_at();
  for (int number = 1;; ++number) {
    Transfer attempt{handle.get(), request, *url, sink};
    attempt.check_certificate(m_ca_file, trusted);
    if (m_patience) {
      attempt.give_up_after(*m_patience);
    }
    const auto code = attempt.perform();
    if (attempt.reply().status == 416 && sink.resume_at() > 0) {  // the sink has no part of this file
      sink.begin(0, 0);
      continue;
    }
    if (code == CURLE_OK && !is_passing_trouble(attempt.reply().status)) {
      return std::move(attempt.reply());
    }
    if (sink.resume_at() > furthest) {  // a bad line that still moves forward is not given up
      furthest = sink.resume_at();
      number = 1;
    }
    const bool out_of_patience = m_patience && code == CURLE_OPERATION_TIMEDOUT;
    if (out_of_patience || number >= attempts_for(code) || !back_off(number, attempt.retry_after())) {
      throw network_error(url->text, attempt.cause(code));
    }
  }
}

void Http::require_online(const std::string& url) const {
  if (m_offline && !url.starts_with("file:")) {
    throw Error{ExitCode::unavailable, "network-error",
                fmt::format("{} is needed, and --offline forbids the network", text::without_credentials(url)),
                "run once without --offline, or bring the inputs with `cuimg cache export` and `import`"};
  }
}

bool Http::back_off(int attempt, std::chrono::seconds retry_after) const {
  if (attempt >= most_attempts || retry_after > longest_retry_after) {
    return false;
  }
  m_sleep(std::max<std::chrono::milliseconds>(first_delay * (1 << (attempt - 1)), retry_after));
  return true;
}

void Http::trust(const std::string& ca_file, std::vector<std::string> hosts) {
  if (!ca_file.empty()) {
    m_ca_file = ca_file;
  }
  m_trusted_hosts = std::move(hosts);
}

std::string ca_file_from_environment() {
  for (const char* name : {"SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "PIP_CERT"}) {
    if (const auto file = env_var(name)) {
      return *file;
    }
  }
  return {};
}

Error network_error(const std::string& url, const std::string& cause) {
  return {ExitCode::unavailable, "network-error",
          text::without_credentials(fmt::format("cannot fetch {}: {}", url, cause)),
          "check the connection, the proxy variables and SSL_CERT_FILE, then try again"};
}

Error bad_reply(const std::string& url, const std::string& problem) {
  return {ExitCode::failed, "bad-reply", text::without_credentials(fmt::format("the reply from {} {}", url, problem)),
          "check the address, and that no proxy or login page answers in the server's place"};
}

Error refusal(const HttpReply& reply) {
  const auto url = text::without_credentials(reply.url.substr(0, reply.url.find('?')));  // a query may be a signature
  if (reply.status == 401 || reply.status == 403 || reply.status == 407) {
    return {ExitCode::failed, "download-denied", fmt::format("access to {} is denied (status {})", url, reply.status),
            reply.status == 407 ? "put the proxy's user and password in the URL of http_proxy and https_proxy"
                                : "put the server's credentials in ~/.netrc"};
  }
  return {ExitCode::failed, "download-not-found", fmt::format("there is no {} (status {})", url, reply.status),
          "check the address; if the server no longer has a pinned file, run `cuimg lock --update`"};
}

}  // namespace cuimg
