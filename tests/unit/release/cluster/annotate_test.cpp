#include "release/cluster/annotate.hpp"

#include <tuple>

#include "foundation/report/report.hpp"
#include "support/support.hpp"

namespace cuimg {

TEST_CASE("a finding's text stays text in annotations and in the summary") {
  Report report;
  report.add({.id = "compile-error",
              .message = "100% <b>|\n::add-mask::x",
              .fix = "[mend](it)",
              .file = "a,b:c.cu",
              .line = 7,
              .evidence = {"a.cu(7): error"}});
  report.add({.id = "hard-coded-archs", .severity = Severity::note, .message = "note"});
  const auto annotated = annotate(report.to_json());
  CHECK(annotated.commands ==
        "::error title=compile-error,file=a%2Cb%3Ac.cu,line=7::100%25 <b>|%0A::add-mask::x%0Aa.cu(7): error%0Afix: "
        "[mend](it)\n::notice title=hard-coded-archs::note\n");
  CHECK_THAT(annotated.summary, Catch::StartsWith("### cuimg: failed\n"));
  CHECK_THAT(annotated.summary, Catch::Contains(R"(| 100\% \<b\>\| \:\:add\-mask\:\:x | \[mend\]\(it\) |)"));
  CHECK(annotated.outputs.empty());
}

TEST_CASE("a plan's output holds the cells that need jobs") {
  const auto annotated = annotate(R"({"ok": true, "findings": [], "cells": [
      {"recipe": "r.yaml", "name": "r", "cell": "a", "folder": "/nightly/r-a", "state": "unchanged"},
      {"recipe": "-r.yaml", "name": "r", "cell": "b", "folder": "/nightly/r-b", "state": "planned"},
      {"recipe": "r.yaml", "name": "r", "cell": "c", "state": "impossible"}]})");
  CHECK(annotated.outputs ==
        "planned=true\n"
        R"(cells=[{"number":0,"recipe":"./-r.yaml","cell":"b","folder":"r-b"}])"
        "\n");
  CHECK_THAT(annotated.summary, Catch::Contains("| r | c | impossible |"));
}

TEST_CASE("what is no report is refused") {
  const auto text = GENERATE(as<std::string>{}, "", "[]", "{}", R"({"ok": true, "findings": [1]})",
                             R"({"cells": )" + std::string(100'000, '[') + std::string(100'000, ']') + "}");
  CHECK(test::error_of([&] { std::ignore = annotate(text); }).code() == ExitCode::bad_input);
}

}  // namespace cuimg
