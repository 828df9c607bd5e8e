cuimg_library(cluster cuimg_nightly re2)
