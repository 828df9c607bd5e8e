#include "wheel/loose_code.hpp"

#include <elf.h>
#include <re2/re2.h>

#include <cstring>

#include "wheel/binary_file.hpp"

namespace cuimg {

std::optional<Arch> target_of_loose_code(std::string_view name, std::string_view head) {
  if (Elf64_Ehdr header; head.starts_with(elf_magic) && head.size() >= sizeof header) {
    std::memcpy(&header, head.data(), sizeof header);
    // ABI 8 moved the capability to the second byte of the flags.
    const auto sm = (header.e_flags >> (header.e_ident[EI_ABIVERSION] < 8 ? 0 : 8)) & 0xFF;
    return header.e_machine == EM_CUDA ? std::optional{Arch{.sm = static_cast<int>(sm)}} : std::nullopt;
  }
  static const RE2 target{R"((?m)^\s*\.target\s+sm_(\d{2,3})([af]?))", RE2::Latin1};
  Arch arch{.cubin = false, .ptx = true};
  const bool is_ptx =
      name.ends_with(".ptx") && RE2::PartialMatch({head.data(), head.size()}, target, &arch.sm, &arch.suffix);
  return is_ptx ? std::optional{arch} : std::nullopt;
}

}  // namespace cuimg
