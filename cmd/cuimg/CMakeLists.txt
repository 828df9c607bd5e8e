# Each commands/NAME.cpp defines make_NAME_command().
file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp)
set(declarations "")
set(calls "")
foreach(command IN LISTS commands)
  cmake_path(GET command STEM name)
  string(APPEND declarations "std::unique_ptr<Command> make_${name}_command();\n")
  string(APPEND calls "  commands.push_back(make_${name}_command());\n")
endforeach()
file(CONFIGURE OUTPUT all_commands.cpp @ONLY CONTENT [[
#include "command.hpp"
namespace cuimg {
@declarations@
std::vector<std::unique_ptr<Command>> all_commands() {
  std::vector<std::unique_ptr<Command>> commands;
@calls@  return commands;
}
}
]])

cuimg_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_library(cuimg_commands OBJECT ${sources} ${CMAKE_CURRENT_BINARY_DIR}/all_commands.cpp)  # cmd/static links it too
target_include_directories(cuimg_commands PRIVATE .)
target_link_libraries(cuimg_commands PUBLIC cuimg_release PRIVATE CLI11::CLI11)
add_executable(cuimg)
target_link_libraries(cuimg PRIVATE cuimg_commands)
target_link_options(cuimg PRIVATE -Wl,--as-needed)

# The program describes itself, for cmake/Install.cmake. The folders are those in which man and the shells look.
set(share ${PROJECT_BINARY_DIR}/share)
add_custom_command(TARGET cuimg POST_BUILD VERBATIM WORKING_DIRECTORY ${share}
  COMMAND ${CMAKE_COMMAND} -E make_directory
          bash-completion/completions zsh/site-functions fish/vendor_completions.d man/man1 cuimg
  COMMAND cuimg completions bash > bash-completion/completions/cuimg
  COMMAND cuimg completions zsh > zsh/site-functions/_cuimg
  COMMAND cuimg completions fish > fish/vendor_completions.d/cuimg.fish
  COMMAND cuimg man > man/man1/cuimg.1
  COMMAND cuimg schema > cuimg/recipe.schema.json)
file(MAKE_DIRECTORY ${share})
