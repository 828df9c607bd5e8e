# tests/JOB/*.cpp becomes the program test_JOB, linked to lib/JOB. A tests/JOB/extra.cmake can add to it.
find_package(Catch2 2 REQUIRED)

# The tests spend their time in the libraries, so optimising the tests themselves would only slow the build.
add_compile_options(-O0)
add_compile_definitions(CUIMG_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CUIMG_BINARY_DIR="${PROJECT_BINARY_DIR}"
                        CATCH_CONFIG_FAST_COMPILE)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC EXCLUDE_FROM_ALL ${support})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC Catch2::Catch2 cuimg_files cuimg_process)
set_target_properties(test_support PROPERTIES UNITY_BUILD OFF)  # main.cpp configures Catch2 for itself

if(CUIMG_FUZZ)
  add_subdirectory(fuzz)
endif()

add_custom_target(unit_tests)
file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(job IN LISTS folders)
  if(TARGET cuimg_${job})
    file(GLOB sources CONFIGURE_DEPENDS ${job}/*.cpp)
    add_executable(test_${job} EXCLUDE_FROM_ALL ${sources})
    target_link_libraries(test_${job} PRIVATE test_support cuimg_${job})
    include(${job}/extra.cmake OPTIONAL)
    add_dependencies(unit_tests test_${job})
    add_test(NAME ${job} COMMAND test_${job})
  endif()
endforeach()
