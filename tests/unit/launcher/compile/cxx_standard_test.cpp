#include "launcher/compile/cxx_standard.hpp"

#include "foundation/text/text.hpp"
#include "support/catch.hpp"

namespace cuimg {

TEST_CASE("only an older C++ standard is raised, and it keeps its dialect") {
  const auto raised = [](const std::string& line, int least) {
    auto words = text::split(line, " ");
    raise_cxx_standard(words, least);
    return text::join(words, " ");
  };
  CHECK(raised("-std=c++14 -std=gnu++1y --std c++98 -std c++0x", 17) ==
        "-std=c++17 -std=gnu++17 --std c++17 -std c++17");
  CHECK(raised("-std=c++1z -std=c++2a -std=c++23", 20) == "-std=c++20 -std=c++2a -std=c++23");
  CHECK(raised("-std=c11 -DSTD=c++14 -o c++14", 17) == "-std=c11 -DSTD=c++14 -o c++14");
  CHECK(raised("-std=c++98", 0) == "-std=c++98");
}

}  // namespace cuimg
