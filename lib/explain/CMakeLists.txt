cuimg_library(explain cuimg_data cuimg_report cuimg_text re2 yaml-cpp)
