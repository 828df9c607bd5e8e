#include "release/publish/image.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "foundation/files/sha256.hpp"
#include "foundation/process/process.hpp"
#include "foundation/report/bad_usage.hpp"
#include "foundation/text/redact.hpp"
#include "net/oci/session.hpp"

namespace cuimg {
namespace {

ImageReference tagged_reference(const std::string& reference) {
  try {
    if (auto image = parse_image_reference(reference); image.digest.empty()) {
      return image;
    }
  } catch (const Error&) {  // its wording is for a recipe
  }
  throw bad_usage(text::without_credentials(fmt::format("'oci://{}' is not an image name with a tag", reference)),
                  "write oci://REGISTRY/NAME:TAG");
}

BuiltImage image_of(const std::vector<BuiltWheel>& wheels) {
  const auto& image = wheels.front().image;
  if (!is_digest(image.id) || std::ranges::any_of(wheels, [&](const auto& wheel) { return wheel.image != image; })) {
    throw Error{ExitCode::bad_input, "nothing-to-publish", "report.json does not name a single image with these wheels",
                "name the output folder of one build, made without --no-image"};
  }
  return image;
}

// The two digests by which an engine may know an image.
struct Digests {
  std::string config;
  std::string manifest;  // with Docker's containerd store

  [[nodiscard]] bool are_of(const BuiltImage& built) const { return config == built.id || manifest == built.id; }
};

// Those of what the tag names now, if it names anything.
std::optional<Digests> digests_under(const ImageReference& image, const Http& http) try {
  const auto manifest = RegistrySession{image, http}.find_manifest(image.tag);
  if (!manifest) {
    return std::nullopt;
  }
  return Digests{
      nlohmann::json::parse(manifest->body).value(nlohmann::json::json_pointer{"/config/digest"}, "an index of images"),
      "sha256:" + sha256(manifest->body)};
} catch (const nlohmann::json::exception&) {
  throw bad_reply(image.registry, "is not a manifest");
}

std::vector<Invocation> push_commands(const BuiltImage& built, const ImageReference& image) {
  const auto name = to_string(image);
  if (built.engine != "buildah" && built.engine != "podman" && built.engine != "docker") {
    throw Error{ExitCode::bad_input, "nothing-to-publish",
                fmt::format("report.json says that '{}' built the image, which is not an engine", built.engine),
                "build again"};
  }
  if (!find_program(built.engine)) {
    throw Error{ExitCode::unavailable, "no-engine", built.engine + " built the image, and is not installed here",
                "publish the image from the host that built it"};
  }
  if (built.engine == "docker") {  // it pushes an image only under a name that the image has
    return {{.argv = {"docker", "tag", built.id, name}}, {.argv = {"docker", "push", "--quiet", name}}};
  }
  Invocation push{
      .argv = {built.engine, "push", "--quiet", built.id.substr(built.id.find(':') + 1), "docker://" + name}};
  if (image.is_loopback()) {
    push.argv.insert(push.argv.begin() + 2, "--tls-verify=false");
  }
  return {push};
}

void run_push(const std::vector<Invocation>& commands, const BuiltImage& built, const ImageReference& image) {
  const auto fix =
      fmt::format("publish from the host that built the image, after `{} login {}`", built.engine, image.registry);
  for (const auto& command : commands) {
    run_checked(command, "engine-failed", fix);
  }
}

}  // namespace

std::string push_over_tag(const BuiltImage& built, const ImageReference& image, const Http& http) {
  constexpr int most_pushes = 3;  // another run may move the tag between the push and the look
  for (int number = 0; number < most_pushes; ++number) {
    run_push(push_commands(built, image), built, image);
    if (const auto there = digests_under(image, http); there && there->are_of(built)) {
      return there->manifest;
    }
  }
  throw Error{ExitCode::failed, "publish-refused", to_string(image) + " does not name the image that was just pushed",
              "let the registry's tags be overwritten, and run this again"};
}

PushedImage push_image(const std::vector<BuiltWheel>& wheels, const std::string& reference, const Http& http,
                       bool dry_run) {
  const auto image = tagged_reference(reference);
  const auto name = to_string(image);
  const auto built = image_of(wheels);
  const auto there = digests_under(image, http);
  if (there && there->are_of(built)) {
    return {name, Effect::unchanged};
  }
  if (there) {
    throw Error{
        ExitCode::failed,
        {.id = "already-published",
         .message = fmt::format("the tag {} already points to a different image", name),
         .fix = "a published image never changes: choose a new tag",
         .evidence = {fmt::format("there {} (manifest {})", there->config, there->manifest), "here  " + built.id}}};
  }
  const auto commands = push_commands(built, image);
  if (!dry_run) {
    run_push(commands, built, image);
  }
  return {name, Effect::added};
}

}  // namespace cuimg
