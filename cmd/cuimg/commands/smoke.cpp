#include "command.hpp"
#include "process/interrupt.hpp"
#include "smoke/result.hpp"

namespace cuimg {
namespace {

class SmokeCommand : public Command {
public:
  [[nodiscard]] Help help() const override {
    return {"smoke",
            "Try a build's wheels on a GPU, or take back the result of another host",
            {"cuimg smoke dist", "PYTHON=~/venv/bin/python cuimg smoke dist"}};
  }

  void declare(Arguments& arguments) override {
    arguments.positional("DIR", m_folder, "The output folder of a build or of a matrix, or a smoke bundle");
  }

  void run(Report& report, Progress& progress) override {
    catch_interrupts();
    run_smoke(m_folder, report, progress);
  }

private:
  std::string m_folder;
};

}  // namespace

std::unique_ptr<Command> make_smoke_command() { return std::make_unique<SmokeCommand>(); }

}  // namespace cuimg
