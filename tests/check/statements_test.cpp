#include "check/statements.hpp"

#include <algorithm>
#include <random>

#include "support/support.hpp"
#include "text/text.hpp"

namespace cuimg {
namespace {

std::string reach_of_last(const std::string& python) {
  const auto statements = read_statements(python + " here()\n", Language::python);
  if (!text::contains(statements.back().text, "here()")) {
    return "never";
  }
  return statements.back().reach == Reach::surely  ? "surely"
         : statements.back().reach == Reach::maybe ? "maybe"
                                                   : "if called";
}

}  // namespace

TEST_CASE("a statement is as sure as the conditions around it") {
  CHECK(reach_of_last("if torch.cuda.is_available() and CUDA_HOME is not None:\n") == "surely");
  CHECK(reach_of_last("if not SKIP_CUDA_BUILD and not IS_ROCM:\n") == "surely");
  CHECK(reach_of_last("if CUDA_HOME is None:\n raise Missing\nelse:\n") == "surely");
  CHECK(reach_of_last("if HIP_BUILD:\n pass\nelif sys.platform != 'win32':\n") == "surely");
  CHECK(reach_of_last("if HIP_BUILD:\n") == "never");
  CHECK(reach_of_last("if not torch.cuda.is_available():\n") == "never");
  CHECK(reach_of_last("if '--cuda_ext' in sys.argv:\n") == "maybe");
  CHECK(reach_of_last("if cuda_version >= (12, 8):\n pass\nelse:\n") == "maybe");
  CHECK(reach_of_last("if IS_WINDOWS or fast:\n") == "maybe");
  CHECK(reach_of_last("try:\n") == "maybe");
  CHECK(reach_of_last("def extensions(\na,\nb):\n") == "if called");
}

TEST_CASE("any bytes split into statements whose lines are in the text") {
  std::mt19937 random{7};
  const std::vector<std::string> pieces{"\n", "\r\n", " ",     "\"",    "'",      "'''",  "#", "\\",
                                        "(",  ")",    "if x:", "else:", "endif(", "\xff", "$"};
  for (int round = 0; round < 500; ++round) {
    std::string source;
    for (auto length = random() % 30; length > 0; --length) {
      source += pieces[random() % pieces.size()];
    }
    for (const auto& statement : read_statements(source, static_cast<Language>(round % 3))) {
      CAPTURE(source);
      CHECK(statement.line + std::ranges::count(statement.text, '\n') <= std::ranges::count(source, '\n') + 1);
    }
  }
}

}  // namespace cuimg
