#pragma once

#include "backends/compilers/external.hpp"
#include "core/device/inventory.hpp"

// These functions run the CUDA toolkit's ptxas and cuobjdump, which need no GPU. Each
// throws Unsupported, with the remedy, where its program is missing.
namespace twinkern {

struct Cubin {
  std::string image;
  std::string log;  ///< The log is the output of `ptxas -v`.
};

struct Assembler {
  ExternalCompiler ptxas;
  Strings architectures;  ///< Each has a form such as "sm_90" or "sm_90a".

  /// Throws CompileError, with the first lines of the log, where ptxas refuses the PTX.
  [[nodiscard]] Cubin assemble(const std::string& ptx, const std::string& architecture,
                               const Strings& options = {}) const;
};

/// Returns every ptxas on this machine, or only the one in `toolkit` if that has one.
std::vector<Assembler> find_assemblers(const Path& toolkit = {});

/// Replaces each byte outside ASCII with '?', and each lone CR with LF. ptxas and the driver refuse
/// such bytes even in a comment, and do not take CR for a line end.
std::string plain_ascii(const std::string& ptx);

/// Returns the compiler options that leave no trace in the PTX, spelt as ptxas takes them.
Strings options_for_ptxas(const Strings& compiler_options);

/// Returns the name and text of each PTX module in a program, library, object or fatbin, in
/// cuobjdump's order. Throws InputError where there is none.
std::vector<std::pair<std::string, std::string>> extract_ptx(const Path& binary);

void add_binary_tools(Inventory& inventory);

}  // namespace twinkern
