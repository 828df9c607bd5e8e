#include "launcher/shorten/device_text.hpp"

#include <algorithm>
#include <array>
#include <random>

#include "support/catch.hpp"

namespace cuimg::shorten {
namespace {

std::string preprocessed(const std::string& header, const std::string& source) {
  return "# 1 \"/site/torch/include/all.h\"\n" + header + "\n# 2 \"a.cu\"\n" + source + "\n";
}

std::string shortened(const std::string& header, const std::string& source) {
  return without_host_code(preprocessed(header, source)).value().text;
}

}  // namespace

TEST_CASE("torch's declarations stay only where they are named, and plain functions lose their bodies") {
  const auto text = shortened(
      "struct Unnamed {};\nstruct Inner {};\nstruct ByBody {};\n"
      "struct Outer { Inner inner; int get() { return sizeof(ByBody); } };",
      "int own() { return Outer{}.get(); }");
  CHECK_THAT(text, Catch::Contains("struct Inner {};") && Catch::Contains("Inner inner; int get() {for(;;)"));
  CHECK_THAT(text, !Catch::Contains("Unnamed") && !Catch::Contains("ByBody"));
  CHECK_THAT(text, Catch::EndsWith("int own() { return Outer{}.get(); }\n"));
}

TEST_CASE("device code and operators stay though nothing names them") {
  const std::string kept = GENERATE("__attribute__((global)) void kernel() { work(); }",
                                    "template <class T> T operator+(T left, T) { return left; }");
  CHECK_THAT(shortened(kept, ""), Catch::Contains(kept));
}

TEST_CASE("a text with no header of torch, or with a bracket too few, is not shortened") {
  CHECK(!without_host_code("# 1 \"a.cu\"\nint own() { return 1; }\n"));
  CHECK(!without_host_code(preprocessed("namespace at {", "")));
}

TEST_CASE("the order is doubted only for an instance or a string that the cut text can reach") {
  const auto order = without_host_code(preprocessed("template <class T> void shared(T) { say(\"in \" \"it\\n\"); }\n"
                                                    "inline void plain() { shared(1); }",
                                                    "template <class T> void own(T value) { shared(value); }\n"
                                                    "struct Mine {};"))
                         .value()
                         .order;
  CHECK(order.may_differ(".func _Z6sharedIiEvT_("));
  CHECK(!order.may_differ(".func _Z6sharedI4MineEvT_("));
  CHECK(!order.may_differ(".entry _Z3ownIiEvT_("));
  CHECK(!order.may_differ(".global .b8 _ZN12_INTERNAL_Id6sharedE[1];"));
  CHECK(order.may_differ(".global .b8 $str$1[7] = {105, 110, 32, 105, 116, 10};"));
  CHECK(!order.may_differ(".global .b8 $str$1[3] = {105, 110}; mov.u64 %rd1, $str$1;"));
}

TEST_CASE("whatever is cut, the source's text keeps its line") {
  constexpr std::array pieces{"int f() {", "struct S {", "namespace n {", "}", "};", "x;", "\n", "template <class T>",
                              "= ",        "\"}\"",      "\n#pragma x\n"};
  std::mt19937 random{1};
  int cuts = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    std::string header;
    for (int count = 0; count < 6; ++count) {
      header += pieces.at(random() % pieces.size());
    }
    const auto whole = preprocessed(header + ";", "int own;");
    if (const auto result = without_host_code(whole); result && result->text != whole) {
      CAPTURE(whole);
      REQUIRE(std::ranges::count(result->text, '\n') == std::ranges::count(whole, '\n'));
      REQUIRE(result->text.ends_with("\n# 2 \"a.cu\"\nint own;\n"));
      ++cuts;
    }
  }
  CHECK(cuts > 100);
}

}  // namespace cuimg::shorten
