# The released program: the objects of `cuimg`, linked with every library's archive. `cmd/package file` builds it, after
# cmd/static/libraries has made the two archives that it names by their paths.
add_executable(cuimg-static EXCLUDE_FROM_ALL start.cpp toml.cpp ../launcher/static_fmt.cpp time_format.cpp elf_trees.cpp
                                             $<TARGET_OBJECTS:cuimg_commands>)
set_source_files_properties(time_format.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_target_properties(cuimg-static PROPERTIES UNITY_BUILD OFF)
add_dependencies(cuimg-static cuimg_release)

get_target_property(subjects cuimg_release CUIMG_SUBJECTS)
list(TRANSFORM subjects REPLACE ".+" "$<TARGET_FILE:cuimg_\\0>")
set(made ${PROJECT_BINARY_DIR}/static/lib/libcurl.a ${PROJECT_BINARY_DIR}/static/lib/libgit2.a)
set(installed archive bz2 crypto elf http_parser lz4 lzma nettle ssl yaml-cpp z zstd ${re2_STATIC_LIBRARIES})
list(REMOVE_DUPLICATES installed)
list(TRANSFORM installed PREPEND -l)  # or CMake would take some for targets, which are shared libraries
target_link_libraries(cuimg-static PRIVATE -Wl,--start-group ${subjects} ${made} ${installed} -Wl,--end-group)
# Without the unused sections, libarchive needs no libxml2. start.cpp answers the linker's warnings about name lookup.
target_link_options(cuimg-static PRIVATE -static-pie -pthread -s -Wl,--gc-sections)
