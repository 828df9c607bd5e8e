cuimg_library(recipe cuimg_cuda cuimg_files cuimg_yaml)
