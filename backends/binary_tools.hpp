#pragma once

#include "backends/compilers/external.hpp"
#include "core/device/inventory.hpp"

// The toolkit's ptxas, nvdisasm and cuobjdump. None needs a GPU. Each function throws Unsupported,
// with the remedy, where its program is missing.
namespace twinkern {

struct Cubin {
  std::string image;
  std::string log;  ///< of ptxas -v
};

struct Assembler {
  ExternalCompiler ptxas;
  Strings architectures;  ///< "sm_90", "sm_90a"

  /// Throws CompileError with the log.
  [[nodiscard]] Cubin assemble(const std::string& ptx, const std::string& architecture,
                               const Strings& options = {}) const;
};

/// Only that of `toolkit`, where it has one.
std::vector<Assembler> find_assemblers(const Path& toolkit = {});

/// ptxas and the driver refuse other bytes even in a comment, and know no line that ends with CR.
std::string plain_ascii(const std::string& ptx);

/// Those of a compiler's options that leave no trace in the PTX, as ptxas takes them.
Strings options_for_ptxas(const Strings& compiler_options);

/// With encodings and source lines. Throws CompileError where no nvdisasm can read it.
std::string disassemble(const Cubin& cubin);

/// The PTX in a program, library, object or fatbin, by cuobjdump's names for it, in its order.
/// Throws InputError where there is none.
std::vector<std::pair<std::string, std::string>> extract_ptx(const Path& binary);

void add_binary_tools(Inventory& inventory);

}  // namespace twinkern
