cuimg_library(wheel cuimg_cuda cuimg_data cuimg_files cuimg_process LibArchive::LibArchive PkgConfig::elf
              PkgConfig::lz4 PkgConfig::zstd re2 yaml-cpp)
