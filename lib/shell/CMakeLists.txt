cuimg_library(shell cuimg_resolve)
