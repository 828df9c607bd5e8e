cuimg_library(schema cuimg_data cuimg_recipe nlohmann_json::nlohmann_json)
