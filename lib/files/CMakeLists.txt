cuimg_library(files cuimg_process OpenSSL::Crypto re2)
# The static launcher takes files.cpp alone, without OpenSSL.
set_target_properties(cuimg_files PROPERTIES UNITY_BUILD OFF)
