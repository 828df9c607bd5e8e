#include "launcher/compile/summary.hpp"

#include <nlohmann/json.hpp>
#include "support/catch.hpp"

namespace cuimg {

TEST_CASE("the summary of a build") {
  const std::string events = R"({"event":"replaced","what":"archs","file":"a.cu","words":["35","52"]}
{"event":"step","file":"a.cu","step":"cicc","begin":0,"time":1000000,"stopped":true,"memory_of_all":9,"call":1}
{"event":"step","file":"b.cu","step":"cicc","begin":0,"time":2000000,"memory_of_all":7,"call":2}
{"event":"step","file":"a.cu","step":"cicc","begin":2000000,"time":5000000,"memory_of_all":6,"call":1}
{"event":"done","file":"a.cu","status":0,"cached":false,"miss":"a.h changed","busy":4000000,"memory":4,"call":1}
{"event":"done","file":"b.cu","status":0,"cached":false,"miss":"a.h changed","busy":2000000,"memory":5,"call":2}
{"event":"done","file":"c.cu","status":0,"cached":true,"call":3}
{"event":"done","fi)";
  const auto [cache, compile, notes] = summarize_compile(events);
  CHECK(cache == result::Cache{.hits = 1, .misses = 2});
  CHECK(compile.peak_memory == 9);
  CHECK(compile.slowest.at(0).file == "a.cu");
  CHECK(compile.largest.at(0).file == "b.cu");
  CHECK(compile.critical_path.at(0).file == "b.cu");
  CHECK(compile.missed.at("a.h changed").size() == 2);
  CHECK(notes.at(0).id == "hard-coded-archs");
  CHECK(notes.at(1).id == "retried-for-memory");
  const auto slices = nlohmann::json::parse(to_trace(events))["traceEvents"];
  CHECK(slices[1]["tid"] == 2);
  CHECK(slices[2]["tid"] == 1);
}

}  // namespace cuimg
