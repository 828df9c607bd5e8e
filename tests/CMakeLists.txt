# tests/unit/SUBJECT becomes the program test_SUBJECT, which is linked to lib/SUBJECT alone.
find_package(Catch2 QUIET)
if(NOT Catch2_FOUND)
  message(WARNING "The unit tests need Catch2, so there is no target unit_tests")
  return()
endif()

# The tests spend their time in the libraries, so optimising the tests themselves would only slow the build.
add_compile_options(-O0)
add_compile_definitions(CUIMG_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CUIMG_BINARY_DIR="${PROJECT_BINARY_DIR}"
                        CATCH_CONFIG_FAST_COMPILE)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC EXCLUDE_FROM_ALL ${support})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC Catch2::Catch2 cuimg_foundation)
set_target_properties(test_support PROPERTIES UNITY_BUILD OFF)  # main.cpp configures Catch2 for itself

if(CUIMG_FUZZ)
  add_subdirectory(fuzz)
endif()

add_custom_target(unit_tests)
file(GLOB subjects CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*)
foreach(subject IN LISTS subjects)
  cuimg_sources(sources ${CMAKE_CURRENT_SOURCE_DIR}/unit/${subject})
  add_executable(test_${subject} EXCLUDE_FROM_ALL ${sources})
  set_target_properties(test_${subject} PROPERTIES UNITY_BUILD_MODE GROUP)
  target_link_libraries(test_${subject} PRIVATE test_support cuimg_${subject})
  add_dependencies(unit_tests test_${subject})
  add_test(NAME ${subject} COMMAND test_${subject})
endforeach()
add_dependencies(test_launcher cuimg-launcher)
