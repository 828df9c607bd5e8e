cuimg_library(matrix cuimg_build)
