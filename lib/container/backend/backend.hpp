#pragma once

#include <set>

#include "container/backend/image.hpp"
#include "container/backend/job.hpp"

namespace cuimg {

// A container engine behind two verbs: make sure that an image exists, and run a command in one. The engine is looked
// for at the first use, so a command that starts no container needs none.
class Backend {
public:
  // An empty `name` is the first engine that works.
  Backend(std::string name, fs::path home);

  // Pulls or builds the image, unless the engine has it.
  EngineOutcome ensure(const Image& image);

  JobOutcome run(const Job& job);

  // Whether ensure() would have nothing to do, so that its inputs need not be fetched.
  [[nodiscard]] bool has(const std::string& image);

  [[nodiscard]] const std::string& wanted() const { return m_name; }
  [[nodiscard]] const Engine& engine();

private:
  [[nodiscard]] bool list_own_images();
  [[nodiscard]] EngineOutcome build_in_parts(Image image);

  // After a failure: an engine that passed its trial on an earlier day may have broken since. Throws `no-engine`.
  void try_again();

  std::string m_name;
  fs::path m_home;
  std::optional<Engine> m_engine;
  std::set<std::string> m_images;  // known to be there
};

}  // namespace cuimg
