cuimg_library(data)

file(GLOB job_data CONFIGURE_DEPENDS LIST_DIRECTORIES true ${PROJECT_SOURCE_DIR}/lib/*/data)
set(patterns ${job_data} ${PROJECT_SOURCE_DIR}/images ${PROJECT_SOURCE_DIR}/kernels)
list(TRANSFORM patterns APPEND /*)
file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
list(FILTER files EXCLUDE REGEX "/__pycache__/")
# The code that lays out an assembled base and the Python layer is part of their keys.
file(GLOB layout_code CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/lib/assemble/*.cpp ${PROJECT_SOURCE_DIR}/lib/packages/conda.cpp
     ${PROJECT_SOURCE_DIR}/lib/fetch/archive.cpp ${PROJECT_SOURCE_DIR}/lib/fetch/tree_writer.cpp)
list(APPEND files ${layout_code})
cuimg_embed(cuimg_data embedded_data ${PROJECT_SOURCE_DIR} ${files})
