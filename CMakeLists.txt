cmake_minimum_required(VERSION 3.25)
file(STRINGS lib/foundation/report/version.hpp version REGEX program_version)
string(REGEX MATCH "[0-9][0-9.]+" version "${version}")
project(cuimg VERSION ${version} DESCRIPTION "Build CUDA extensions into wheels, with no GPU" LANGUAGES CXX)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS lib/foundation/report/version.hpp)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Most of the time to compile or lint a file goes into the libraries' headers, so each folder is one unit.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile each folder as one unit")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
option(CUIMG_WERROR "Treat warnings as errors" ON)
option(BUILD_TESTING "Define the tests" ON)
# Designated initialisers that leave fields at their defaults are the project's way to pass options.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${CUIMG_WERROR}>:-Werror>)

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(lib)
add_subdirectory(cmd/launcher)
add_subdirectory(cmd/cuimg)
add_subdirectory(cmd/static)

include(cmake/Install.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
