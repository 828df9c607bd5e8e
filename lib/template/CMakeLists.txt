cuimg_library(template cuimg_data re2)
