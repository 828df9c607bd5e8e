cuimg_library(shell cuimg_resolve cuimg_smoke)
