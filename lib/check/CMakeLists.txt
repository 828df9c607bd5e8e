cuimg_library(check cuimg_base cuimg_files cuimg_pyproject cuimg_recipe re2 yaml-cpp)
