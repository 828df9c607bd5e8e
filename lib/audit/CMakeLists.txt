cuimg_library(audit cuimg_wheel cuimg_data cuimg_nvcc cuimg_objcache nlohmann_json::nlohmann_json Threads::Threads re2 yaml-cpp)
