cuimg_library(assemble cuimg_dockerfile cuimg_engine cuimg_packages re2 yaml-cpp)
