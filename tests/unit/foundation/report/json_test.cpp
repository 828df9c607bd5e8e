#include "foundation/report/json.hpp"

#include <nlohmann/json.hpp>

#include "foundation/report/report.hpp"
#include "support/catch.hpp"

namespace cuimg {

TEST_CASE("a report has the keys of what was filled in, and no others") {
  Report report;
  report.add({.id = "a-note", .severity = Severity::note, .message = "m"});
  report.fail({ExitCode::bad_input, {.id = "an-error", .message = "m", .fix = "f", .file = "r.yaml", .line = 7}});
  report.results.wheels = {result::Wheel{"x.whl", "ab", result::GpuCode{.archs = {"8.0"}, .fatbins = 1}}};
  report.results.dropped.emplace();
  report.results.status = 0;
  report.results.schema = R"({"type": "object"})";
  CHECK(nlohmann::json::parse(report.to_json()) == nlohmann::json::parse(R"({"ok": false,
      "findings": [{"id": "an-error", "severity": "error", "message": "m", "fix": "f", "file": "r.yaml", "line": 7},
                   {"id": "a-note", "severity": "note", "message": "m", "fix": ""}],
      "wheels": [{"path": "x.whl", "sha256": "ab", "archs": ["8.0"], "fatbins": 1, "cards": [], "ptx_cards": [],
                  "least_driver": null}],
      "dropped": [], "status": 0, "schema": {"type": "object"}})"));
}

TEST_CASE("a stored report is read and written again with no loss") {
  const std::string stored = GENERATE(
      as<std::string>{}, R"({"ok": true,
      "findings": [{"id": "w", "severity": "warning", "message": "m", "fix": "", "cell": "c", "evidence": ["e"]}],
      "wheels": [{"path": "x.whl", "sha256": "ab", "archs": ["9.0+PTX"], "fatbins": 1, "cards": ["9.0"],
                  "ptx_cards": ["10.0"], "least_driver": "580"}],
      "image": {"name": "n", "digest": "sha256:cd"}, "cell": {"name": "c", "keys": {"python": "3.12"}},
      "stack": {"cuda": "13.0.2", "python": "3.12", "torch": "2.11.0"}, "engine": "podman",
      "cache": {"hits": 1, "misses": 2, "step_hits": 3},
      "shared_cache": {"pulled": 1, "pulled_bytes": 2, "pushed": 3, "pushed_bytes": 4},
      "compile": {"files": 3, "passed_through": 0, "retries": 1, "seconds": 1.5, "peak_memory": 9,
                  "slowest": [{"file": "a.cu", "seconds": 1.5, "memory": 9}], "largest": [],
                  "critical_path": [{"file": "a.cu", "step": "cicc", "seconds": 1.5}], "missed": {"new": ["a.cu"]}},
      "nightly": {"recipe": "r", "date": "20260101", "inputs": "ef"},
      "smoke": {"gpu": "passed", "wheels": [{"name": "x.whl", "sha256": "ab"}], "card": "H100", "capability": "9.0",
                "driver": "580", "steps": {"kernel": "passed", "load": "passed", "script": "none"},
                "fatbins": 1, "kernels": 2, "skipped": 0, "problem": "", "imported": ["x"]}})",
      R"({"findings": [], "compile": {"shortened": 1, "doubted": {"why": ["b.cu"]},
                                      "seconds_of": {"a.cu": {"cicc": 1.5}}}})",
      R"({"matrix": ["c"], "findings": [], "cells": [{"name": "c", "keys": {}, "platform": "p", "status": "failed",
                                                      "id": "i", "reason": "r", "fix": ""}]})",
      R"({"findings": [], "cells": [{"folder": "dist/c", "smoke": {"gpu": "pending"}}]})",
      R"({"findings": [], "cells": [{"recipe": "r.yaml", "name": "r", "cell": "", "folder": "f", "platform": "p",
                                     "state": "planned", "date": "", "cause": ""}]})");
  const auto written = nlohmann::json::parse(to_json(parse_report(stored).value()));
  auto with_stored = written;  // it may have gained keys
  with_stored.merge_patch(nlohmann::json::parse(stored));
  CHECK(with_stored == written);
}

TEST_CASE("a damaged report is refused, and an unknown key is not") {
  const auto damaged = GENERATE("", "[]", R"({"ok": tr)", R"({"wheels": {}})", R"({"wheels": [1]})",
                                R"({"cache": {"hits": "1"}})", R"({"engine": []})");
  CHECK_FALSE(parse_report(damaged));
  CHECK(parse_report(R"({"engine": "docker", "later": 1})").value().results.engine == "docker");
}

}  // namespace cuimg
