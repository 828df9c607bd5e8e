#include "recipe/schema/schema.hpp"

#include <nlohmann/json.hpp>

#include "foundation/embedded/data.hpp"
#include "recipe/keys.hpp"

namespace cuimg {

nlohmann::ordered_json recipe_schema() {
  using Json = nlohmann::ordered_json;
  auto schema = Json::parse(data::read("lib/recipe/schema/data/recipe.json"));
  for (const auto& key : recipe_keys({})) {
    const bool in_matrix = key.take != nullptr;
    if (!key.example.empty()) {
      (in_matrix ? schema["else"] : schema)["required"].push_back(key.name);
    }
    if (in_matrix) {
      const Json value{{"$ref", "#/properties/" + key.name}};
      schema["definitions"]["cell"]["properties"][key.name] = value;
      const auto open = "open_" + key.name;
      const auto item =
          schema["definitions"].contains(open) ? Json{{"anyOf", {value, {{"$ref", "#/definitions/" + open}}}}} : value;
      schema["properties"]["matrix"]["properties"][key.name] = {
          {"if", {{"type", "array"}}}, {"then", {{"minItems", 1}, {"items", item}}}, {"else", item}};
    }
  }
  return schema;
}

}  // namespace cuimg
