#include <fmt/core.h>
#include <re2/re2.h>

#include "foundation/files/sha256.hpp"
#include "foundation/report/bad_usage.hpp"
#include "foundation/text/redact.hpp"
#include "foundation/text/text.hpp"
#include "net/storage/aws.hpp"
#include "net/storage/storage.hpp"

namespace cuimg {
namespace {

std::string bucket_url(const std::string& place, const std::string& endpoint) {
  const auto parts = text::split(place, "/");
  if (parts.empty()) {
    throw bad_usage("s3:// names no bucket", "write s3://BUCKET or s3://BUCKET/PREFIX");
  }
  return fmt::format("{}{}{}/", endpoint, endpoint.ends_with('/') ? "" : "/", escape_key(text::join(parts, "/")));
}

std::string media_type_of(const std::string& key) {
  if (key.ends_with("index.json") && text::contains(key, "/")) {
    return "application/vnd.pypi.simple.v1+json";
  }
  if (key.ends_with(".txt")) {
    return "text/plain; charset=utf-8";
  }
  return key.ends_with(".html") || key.ends_with('/') ? "text/html; charset=utf-8" : "application/octet-stream";
}

// The text of an element of S3's error document.
std::string error_element(const HttpReply& reply, const std::string& name) {
  std::string value;
  RE2::PartialMatch(reply.body, RE2{"<" + name + ">([^<]{0,300})"}, &value);
  return value;
}

class S3Storage : public Storage {
public:
  S3Storage(const std::string& place, Http http, std::shared_ptr<AwsAccount> account)
      : m_http{std::move(http)},
        m_account{std::move(account)},
        m_settings{s3_settings()},
        m_root{bucket_url(place, m_settings.endpoint)} {
    m_http.trust(m_settings.ca_file, {});
  }

  std::optional<StoredText> read(const std::string& key) override {
    auto reply = send(key, {.limit = largest_stored_text}, sha256(""));
    if (reply.status == 404 && error_element(reply, "Code") != "NoSuchBucket") {
      return std::nullopt;
    }
    auto version = version_in(reply, key);
    return StoredText{std::move(reply.body), std::move(version)};
  }

  std::optional<std::string> write(const std::string& key, const std::string& content,
                                   const std::string& expected) override {
    const auto condition = expected.empty() ? "If-None-Match: *" : "If-Match: " + expected;
    const auto reply = send(key,
                            {.headers = {condition, "Content-Type: " + media_type_of(key), "Cache-Control: no-cache"},
                             .body = content,
                             .put = true},
                            sha256(content));
    if (reply.status == 412 || reply.status == 409) {  // 409: another write to the key is under way
      return std::nullopt;
    }
    return version_in(reply, key);
  }

  // The store compares what it receives with the signed hash.
  void copy_in(const std::string& key, const fs::path& file, const std::string& sha256) override {
    const std::vector<std::string> headers{"Content-Type: " + media_type_of(key),
                                           "Cache-Control: max-age=31536000, immutable"};
    require_success(send(key, {.headers = headers, .put_file = file}, sha256), key);
  }

  void remove(const std::string& key) override {
    if (const auto reply = send(key, {.remove = true}, sha256("")); reply.status != 204 && reply.status != 404) {
      require_success(reply, key);
    }
  }

  [[nodiscard]] bool needs_folder_keys() const override { return true; }
  [[nodiscard]] std::string url_of(const std::string& key) const override { return m_root + escape_key(key); }

private:
  [[nodiscard]] HttpReply send(const std::string& key, HttpRequest request, const std::string& body_sha256) const {
    request.url = url_of(key);
    const auto keys = m_account->keys();
    request.signature = S3Signature{m_settings.region, keys.id, keys.secret};
    request.headers.push_back("x-amz-content-sha256: " + body_sha256);
    if (!keys.token.empty()) {
      request.headers.push_back("x-amz-security-token: " + keys.token);
    }
    return m_http.send(request);
  }

  void require_success(const HttpReply& reply, const std::string& key) const {
    if (reply.ok()) {
      return;
    }
    const bool denied = reply.status == 401 || reply.status == 403;
    throw Error{ExitCode::failed, denied ? "publish-denied" : "publish-refused",
                fmt::format("{} answers with status {}: {} {}", text::without_credentials(url_of(key)), reply.status,
                            error_element(reply, "Code"), error_element(reply, "Message")),
                fix_for(reply, denied)};
  }

  [[nodiscard]] std::string fix_for(const HttpReply& reply, bool denied) const {
    if (const auto region = reply.header("x-amz-bucket-region");
        region != m_settings.region && RE2::FullMatch(region, "[a-z0-9-]{1,40}")) {
      return fmt::format("set AWS_REGION={}, where the bucket is", region);
    }
    return denied ? "check the AWS_* keys or the profile, and that they have s3:GetObject, s3:PutObject and "
                    "s3:ListBucket; --keep also needs s3:DeleteObject"
                  : "check that the bucket exists, and AWS_REGION and AWS_ENDPOINT_URL";
  }

  [[nodiscard]] std::string version_in(const HttpReply& reply, const std::string& key) const {
    require_success(reply, key);
    if (reply.header("etag").empty()) {
      throw bad_reply(url_of(key), "has no ETag");
    }
    return reply.header("etag");
  }

  Http m_http;
  std::shared_ptr<AwsAccount> m_account;
  S3Settings m_settings;
  std::string m_root;
};

}  // namespace

std::unique_ptr<Storage> open_s3_storage(const std::string& place, Http http, std::shared_ptr<AwsAccount> account) {
  std::ignore = account->keys();  // so that a lack of them shows before any work is done
  return std::make_unique<S3Storage>(place, std::move(http), std::move(account));
}

}  // namespace cuimg
