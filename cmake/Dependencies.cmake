find_package(CLI11 REQUIRED)
find_package(CURL REQUIRED)
find_package(fmt REQUIRED)
find_package(LibArchive REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(elf REQUIRED IMPORTED_TARGET libelf)
pkg_check_modules(git2 REQUIRED IMPORTED_TARGET libgit2)
pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET liblz4)
pkg_check_modules(xxhash REQUIRED libxxhash)  # only its header is used
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

# re2.pc may carry a -std flag that would override ours. Newer ones add Abseil's libraries.
pkg_check_modules(re2 REQUIRED re2)
add_library(re2 INTERFACE)
target_link_libraries(re2 INTERFACE ${re2_LINK_LIBRARIES})
