#pragma once

#include "core/workload/workload.hpp"
#include "ptx_tools/ir/listing.hpp"
#include "runner/ptx/request.hpp"

namespace twinkern {

struct PtxInput {
  ptx::Listing listing;
  std::size_t operand = 0;
  std::string stem{};  ///< A dump's file name is made from the stem.
  /// The language is set only for a module that this command compiled.
  std::optional<Language> language{};
  /// For a module read from a file, only `arch` and `toolkit` are set, for ptxas.
  CompileSettings compile_settings{};
  std::optional<CaseSpec> spec{};  ///< Only a workload's module has a case.
  bool retargeted = false;
  std::map<std::string, std::string> built_in_sources{};  ///< The key is the file name.

  [[nodiscard]] bool names_cubin() const {
    return compile_settings.arch.find("sm_") != std::string::npos;
  }
};

/// Reads or compiles every operand. An operand is PTX, a binary, a folder, a .cu or .cl file, or a
/// workload, which gives a module for each case. Throws InputError, Unsupported or CompileError.
std::vector<PtxInput> load_ptx(const PtxRequest& request, const Catalogue& catalogue);

}  // namespace twinkern
