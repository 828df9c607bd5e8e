cuimg_library(lock cuimg_base cuimg_source cuimg_yaml)
