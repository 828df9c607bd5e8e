#pragma once

#include "launcher/nvcc/plan.hpp"

namespace cuimg::nvcc {

// nvcc gives the host pass the device code as numbers in an asm statement. This moves them to a file that only the
// assembler reads, so that the C++ text stays the same when the device code changes. False, with nothing changed, if
// the statement is not of the known form.
[[nodiscard]] bool move_fatbin_to_assembler(const Plan& plan, const Step& host_pass);

}  // namespace cuimg::nvcc
