#include "foundation/report/json.hpp"

#include <nlohmann/json.hpp>

#include "foundation/text/redact.hpp"

namespace cuimg {
namespace {

using Json = nlohmann::ordered_json;

constexpr int deepest_value = 32;  // copying a value recurses

// Each overload of members() names a struct's members once, for JsonWriter and JsonReader alike.
#define CUIMG_MEMBER(name) visit.member(#name, value.name);
#define CUIMG_UNLESS_EMPTY(name) visit.unless_empty(#name, value.name);
#define MEMBERS(...) NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(CUIMG_MEMBER, __VA_ARGS__))
#define UNLESS_EMPTY(...) NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(CUIMG_UNLESS_EMPTY, __VA_ARGS__))

void members(result::Stack& value, auto visit) { MEMBERS(cuda, python) UNLESS_EMPTY(torch); }
void members(result::Image& value, auto visit) { MEMBERS(name) UNLESS_EMPTY(digest, effect, archive); }
void members(result::Cache& value, auto visit) { MEMBERS(hits, misses, step_hits); }
void members(result::SharedCache& value, auto visit) { MEMBERS(pulled, pulled_bytes, pushed, pushed_bytes); }
void members(result::Compile::File& value, auto visit) { MEMBERS(file, seconds, memory); }
void members(result::Compile::Step& value, auto visit) { MEMBERS(file, step, seconds); }
void members(result::GpuRun::Wheel& value, auto visit) { MEMBERS(name, sha256); }
void members(result::GpuRun::Steps& value, auto visit) { MEMBERS(kernel, load, script); }
void members(result::Comparison& value, auto visit) { MEMBERS(wheels, image); }
void members(result::MovedPin& value, auto visit) { MEMBERS(kind, name, from, to) UNLESS_EMPTY(cell); }
void members(result::CellName& value, auto visit) { MEMBERS(name, keys); }
void members(result::MatrixCell::Cause& value, auto visit) { MEMBERS(id, reason, fix); }
void members(result::SmokeCell& value, auto visit) { MEMBERS(folder, smoke); }
void members(result::Nightly& value, auto visit) { MEMBERS(recipe, date, inputs); }
void members(result::Job& value, auto visit) { MEMBERS(phase, id); }
void members(result::Check& value, auto visit) { MEMBERS(name, status, detail); }
void members(result::CompileCache::Build& value, auto visit) { MEMBERS(name, hits, misses, missed); }
void members(result::CompileCache& value, auto visit) { MEMBERS(bytes, limit, entries, hits, misses, builds); }

void members(Finding& value, auto visit) {
  MEMBERS(id, severity, message, fix) UNLESS_EMPTY(file, line, column, cell, evidence);
}

void members(result::GpuCode& value, auto visit) {
  MEMBERS(archs, fatbins, cards, ptx_cards);
  visit.null_if_empty("least_driver", value.least_driver);
}

void members(result::Wheel& value, auto visit) {
  MEMBERS(path, sha256);
  visit.inlined("archs", value.code);
  UNLESS_EMPTY(gpu, effect, index_url) MEMBERS(yanked) UNLESS_EMPTY(cell);
}

void members(result::Compile& value, auto visit) {
  MEMBERS(files, passed_through, retries, seconds, peak_memory, slowest, largest, critical_path, missed, shortened,
          doubted, seconds_of);
}

void members(result::GpuRun& value, auto visit) {
  MEMBERS(wheels, card, capability, driver, steps, fatbins, kernels, skipped, problem);
}

void members(result::Smoke& value, auto visit) {
  MEMBERS(gpu);
  visit.inlined("wheels", value.run);
  MEMBERS(imported);
}

void members(result::MatrixCell& value, auto visit) {
  MEMBERS(name, keys, platform, status);
  visit.inlined("id", value.cause);
  MEMBERS(stack, image, cache, compared) UNLESS_EMPTY(shard);
}

void members(result::NightlyCell& value, auto visit) {
  MEMBERS(recipe, name, cell, folder, platform, state, date, cause);
}

void members(result::All& value, auto visit) {
  MEMBERS(wheels, artifacts, image, cell, stack, cache, shared_cache, compile, smoke, compared);
  visit.cells(value);
  MEMBERS(matrix, moved, dry_run, nightly, images, dropped, jobs);
  MEMBERS(bytes, compile_cache, removed_images, freed, imported, checks, status);
  UNLESS_EMPTY(engine, shard, lock, home, archive, context, dockerfile, page, recipe, script, workflow);
}

void members(ReportData& value, auto visit) {
  MEMBERS(ok, findings);
  members(value.results, visit);
}

#undef CUIMG_MEMBER
#undef CUIMG_UNLESS_EMPTY
#undef MEMBERS
#undef UNLESS_EMPTY

template <typename T>
concept Struct = std::is_aggregate_v<T>;

struct JsonWriter {
  Json& object;

  static Json encode(auto& value) { return value; }
  static Json encode(Severity& severity) { return to_string(severity); }

  template <Struct T>
  static Json encode(T& value) {
    auto json = Json::object();
    members(value, JsonWriter{json});
    return json;
  }

  template <Struct T>
  static Json encode(std::vector<T>& values) {
    auto json = Json::array();
    for (auto& value : values) {
      json.push_back(encode(value));
    }
    return json;
  }

  void member(const char* key, auto& value) { object[key] = encode(value); }

  template <typename T>
  void member(const char* key, std::optional<T>& value) {
    if (value) {
      member(key, *value);
    }
  }

  template <typename T>
  void unless_empty(const char* key, T& value) {
    if (value != T{}) {
      member(key, value);
    }
  }

  void null_if_empty(const char* key, const std::string& value) { object[key] = value.empty() ? Json{} : Json(value); }

  void inlined(const char* /*first_key*/, auto& part) {
    if (part) {
      members(*part, *this);
    }
  }

  void cells(result::All& results) {
    member("cells", results.matrix_cells);
    member("cells", results.smoke_cells);
    member("cells", results.nightly_cells);
  }
};

// Throws a Json::exception for a value of the wrong type.
struct JsonReader {
  const Json& object;

  static void decode(const Json& json, auto& value) { json.get_to(value); }

  static void decode(const Json& json, Severity& severity) {
    severity = json == "error" ? Severity::error : json == "warning" ? Severity::warning : Severity::note;
  }

  template <Struct T>
  static void decode(const Json& json, T& value) {
    std::ignore = json.get_ref<const Json::object_t&>();
    members(value, JsonReader{json});
  }

  template <Struct T>
  static void decode(const Json& json, std::vector<T>& values) {
    for (const auto& element : json.get_ref<const Json::array_t&>()) {
      decode(element, values.emplace_back());
    }
  }

  template <typename T>
  static void decode(const Json& json, std::optional<T>& value) {
    decode(json, value.emplace(T{}));
  }

  void member(const char* key, auto& value) {
    if (const auto found = object.find(key); found != object.end() && !found->is_null()) {
      decode(*found, value);
    }
  }

  void unless_empty(const char* key, auto& value) { member(key, value); }
  void null_if_empty(const char* key, std::string& value) { member(key, value); }

  void inlined(const char* first_key, auto& part) {
    if (object.contains(first_key)) {
      decode(object, part);
    }
  }

  void cells(result::All& results) {
    if (object.contains(Json::json_pointer{"/cells/0/state"})) {
      member("cells", results.nightly_cells);
    } else if (object.contains(Json::json_pointer{"/cells/0/smoke"})) {
      member("cells", results.smoke_cells);
    } else {
      member("cells", results.matrix_cells);
    }
  }
};

template <Struct T>
std::optional<T> parse_as(std::string_view text) try {
  const auto is_shallow = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    return depth < deepest_value;
  };
  std::optional<T> value;
  JsonReader::decode(Json::parse(text, is_shallow), value);
  return value;
} catch (const Json::exception&) {
  return std::nullopt;
}

}  // namespace

std::string to_json(ReportData report) {
  auto json = JsonWriter::encode(report);
  if (!report.results.schema.empty()) {
    json["schema"] = Json::parse(report.results.schema);
  }
  return text::without_credentials(json.dump(2, ' ', false, Json::error_handler_t::replace)) + "\n";
}

std::optional<ReportData> parse_report(std::string_view json) { return parse_as<ReportData>(json); }

std::optional<result::Smoke> parse_smoke_result(std::string_view json) { return parse_as<result::Smoke>(json); }

}  // namespace cuimg
