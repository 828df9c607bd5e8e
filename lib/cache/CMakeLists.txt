cuimg_library(cache cuimg_matrix)
