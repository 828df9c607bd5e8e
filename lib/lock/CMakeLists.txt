cuimg_library(lock cuimg_base cuimg_oci cuimg_source cuimg_yaml)
