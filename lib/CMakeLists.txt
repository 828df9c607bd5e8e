# The subjects, in the order in which they may use each other. docs/architecture.md says what each is for.
cuimg_subject(foundation
  LINKS fmt::fmt nlohmann_json::nlohmann_json OpenSSL::Crypto re2 Threads::Threads yaml-cpp)
cuimg_subject(launcher USES foundation LINKS PkgConfig::zstd)
cuimg_subject(net USES foundation LINKS CURL::libcurl LibArchive::LibArchive)
cuimg_subject(recipe USES foundation)
cuimg_subject(inputs USES net recipe LINKS PkgConfig::git2 tomlplusplus::tomlplusplus ZLIB::ZLIB)
cuimg_subject(wheel USES recipe LINKS LibArchive::LibArchive PkgConfig::elf PkgConfig::lz4 PkgConfig::zstd)
cuimg_subject(diagnose USES inputs)
cuimg_subject(container USES inputs launcher)
cuimg_subject(build USES container diagnose wheel)
cuimg_subject(release USES build)

# The static launcher takes these without OpenSSL and RE2, which their neighbours need.
set_source_files_properties(foundation/files/files.cpp foundation/files/digest.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

file(GLOB data CONFIGURE_DEPENDS LIST_DIRECTORIES true */data */*/data ${PROJECT_SOURCE_DIR}/cmd/cuimg/*/data)
foreach(folder IN ITEMS builder images kernels)
  list(APPEND data ${PROJECT_SOURCE_DIR}/${folder})
endforeach()
list(TRANSFORM data APPEND /*)
file(GLOB_RECURSE files CONFIGURE_DEPENDS ${data})
list(FILTER files EXCLUDE REGEX "/__pycache__/")
cuimg_embed(cuimg_foundation embedded_data ${PROJECT_SOURCE_DIR} ${files})

cuimg_embed(cuimg_container embedded_programs ${PROJECT_BINARY_DIR} ${PROJECT_BINARY_DIR}/cuimg-launcher)
add_dependencies(cuimg_container cuimg-launcher)
