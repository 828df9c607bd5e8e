cuimg_library(cluster cuimg_nightly cuimg_template re2)
