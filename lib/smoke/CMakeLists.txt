cuimg_library(smoke cuimg_wheel cuimg_data nlohmann_json::nlohmann_json re2)
