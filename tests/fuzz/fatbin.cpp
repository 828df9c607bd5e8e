#include "wheel/fatbin.hpp"

#include "input.hpp"

void cuimg::fuzz::read(const std::string& input) {
  for (const auto& fatbin : read_fatbins(BinaryFile{as_file(input)})) {
    require(fatbin.offset <= input.size() && fatbin.size <= input.size() - fatbin.offset);
  }
}
