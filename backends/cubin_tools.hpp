#pragma once

#include <map>
#include <string>

#include "core/util/text.hpp"

// These functions read a cubin with the toolkit's nvdisasm and cuobjdump, which need no GPU. Each
// throws Unsupported, with the remedy, where its program is missing, and CompileError where no copy
// of it can read the cubin.
namespace twinkern {

/// Returns the SASS with its encodings and source lines.
std::string disassemble(const std::string& cubin);
/// Returns the SASS with the places from which each line of an inlined function was called.
std::string disassemble_with_callers(const std::string& cubin);
/// Disassembles the cubins side by side into the cache, since nvdisasm takes half a second to
/// start. A failure is left for `disassemble` to report.
void disassemble_ahead(Strings cubins);

struct CubinKernel {
  std::uint64_t registers = 0;
  std::uint64_t stack_bytes = 0;
  /// From sm_90 on, the size includes the 1 KiB that the system reserves, unless it is 0.
  std::uint64_t shared_bytes = 0;
};
std::map<std::string, CubinKernel> kernels_in_cubin(const std::string& cubin);

/// Gives how much shared memory lies ahead of a kernel's own, at the addresses from 0.
inline std::uint64_t reserved_shared_bytes(int architecture) {
  return architecture >= 90 ? 1024 : 0;
}

}  // namespace twinkern
