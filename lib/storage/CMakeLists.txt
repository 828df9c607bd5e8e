cuimg_library(storage cuimg_fetch re2)
