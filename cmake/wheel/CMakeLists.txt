# For `cmd/package wheel`: the wheel of a program that is built already, and installed in CUIMG_PREFIX.
cmake_minimum_required(VERSION 3.25)
project(cuimg_wheel LANGUAGES NONE)
add_custom_target(cuimg)
install(PROGRAMS ${CUIMG_PREFIX}/bin/cuimg DESTINATION ${SKBUILD_SCRIPTS_DIR})
install(DIRECTORY ${CUIMG_PREFIX}/share DESTINATION ${SKBUILD_DATA_DIR})
