cuimg_library(usage cuimg_data cuimg_report)
