# READER.cpp becomes the libFuzzer program fuzz_READER. `run` configures the tree for them, with clang and sanitizers.
set(recipe_links cuimg_recipe)
set(lock_links cuimg_recipe)
set(fatbin_links cuimg_wheel)
set(nvcc_links cuimg_nvcc cuimg_files)
set(log_links cuimg_explain cuimg_files)

add_custom_target(fuzzers)
foreach(reader IN ITEMS recipe lock fatbin nvcc log)
  add_executable(fuzz_${reader} ${reader}.cpp)
  target_link_libraries(fuzz_${reader} PRIVATE ${${reader}_links})
  target_link_options(fuzz_${reader} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${reader})
endforeach()

# The lock's library would bring git and HTTP along, which take longer to compile than all the readers.
target_sources(fuzz_lock PRIVATE ${PROJECT_SOURCE_DIR}/lib/lock/read.cpp ${PROJECT_SOURCE_DIR}/lib/lock/write.cpp)
