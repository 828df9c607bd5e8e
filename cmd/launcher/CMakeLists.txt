# The launcher runs in any base image, so it is static. It names the archives themselves, because their targets would
# bring shared libraries along.
add_executable(cuimg-launcher main.cpp static_fmt.cpp)
target_include_directories(cuimg-launcher PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(cuimg-launcher PRIVATE $<TARGET_FILE:cuimg_launcher> $<TARGET_FILE:cuimg_foundation>)
add_dependencies(cuimg-launcher cuimg_launcher cuimg_foundation)
target_link_libraries(cuimg-launcher PRIVATE ${zstd_STATIC_LDFLAGS})
target_link_options(cuimg-launcher PRIVATE -static -pthread $<$<CONFIG:Release>:-s>)
