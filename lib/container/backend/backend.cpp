#include "container/backend/backend.hpp"

#include <algorithm>

#include "foundation/text/text.hpp"

namespace cuimg {

Backend::Backend(std::string name, fs::path home) : m_name{std::move(name)}, m_home{std::move(home)} {
  Engine::check_name(m_name);
}

const Engine& Backend::engine() {
  if (!m_engine) {
    m_engine = Engine::find(m_name, m_home);
    while (!list_own_images() && m_engine->forget_trial()) {
      m_engine = Engine::find(m_name, m_home);
    }
  }
  return *m_engine;
}

// One call answers all that a warm build asks, and shows that the engine is up.
bool Backend::list_own_images() {
  const auto* format = m_engine->is_buildah() ? "{{.Name}}:{{.Tag}}" : "{{.Repository}}:{{.Tag}}";
  const auto listed =
      cuimg::run(m_engine->command({"images", "--filter=reference=localhost/cuimg/stage", "--format", format}));
  const auto names = text::split(listed.out, " \n");
  m_images = {names.begin(), names.end()};
  return listed.status == 0;
}

void Backend::try_again() {
  if (engine().forget_trial()) {
    m_engine = Engine::find(m_engine->name(), m_home);
  }
}

bool Backend::has(const std::string& image) {
  const auto& found = engine();
  return m_images.contains(image) || (found.has_image(image) && m_images.insert(image).second);
}

// Until its run ends, an engine keeps a second copy of each layer or of all its inputs. So the last stage is built as a
// chain of images, which lose their names when it is complete.
EngineOutcome Backend::build_in_parts(Image image) {
  auto& [name, from, comment, steps, platform] = image.stages.back();
  const auto is_pause = [](const Step& step) { return std::holds_alternative<step::Pause>(step); };
  Engine::Arguments parts;
  for (auto pause = std::ranges::find_if(steps, is_pause); pause != steps.end();
       pause = std::ranges::find_if(steps, is_pause)) {
    auto part = image;
    part.name += "-part" + std::to_string(parts.size() + 1);
    part.stages.back().steps = {steps.begin(), pause};
    part.stages.back().steps.emplace_back(step::Label{{{"cuimg.part", part.name}}});  // so that no image has two names
    if (auto outcome = build_image(engine(), part); !outcome.succeeded) {
      return outcome;
    }
    steps.erase(steps.begin(), pause + 1);
    from = parts.emplace_back(part.name);
  }
  auto outcome = build_image(engine(), image);
  if (outcome.succeeded && !parts.empty()) {
    parts.insert(parts.begin(), "rmi");
    cuimg::run(engine().command(parts));
  }
  return outcome;
}

EngineOutcome Backend::ensure(const Image& image) {
  if (!image.fresh && has(image.name)) {
    return {.succeeded = true};
  }
  if (image.stages.empty()) {
    pull_image(engine(), image.name);
    return {.succeeded = true};
  }
  auto outcome = build_in_parts(image);
  if (!outcome.succeeded) {
    try_again();
  }
  return outcome;
}

JobOutcome Backend::run(const Job& job) {
  auto outcome = run_job(engine(), job);
  if (outcome.status != 0 && !job.attached) {
    try_again();
  }
  return outcome;
}

}  // namespace cuimg
