cuimg_library(yaml cuimg_report re2 yaml-cpp)
