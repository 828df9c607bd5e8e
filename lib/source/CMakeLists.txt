cuimg_library(source cuimg_fetch cuimg_recipe PkgConfig::git2 yaml-cpp ZLIB::ZLIB)
