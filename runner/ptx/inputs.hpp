#pragma once

#include "core/workload/workload.hpp"
#include "ptx_tools/ir/listing.hpp"
#include "runner/ptx/request.hpp"

namespace twinkern {

/// One module, with where it came from.
struct PtxInput {
  ptx::Listing listing;
  std::size_t operand = 0;
  std::string stem{};                  ///< for the name of a dump
  std::optional<Language> language{};  ///< This is set where it was compiled here.
  CompileSettings compile_settings{};  ///< of a file, only the `arch` and `toolkit` for ptxas
  std::optional<CaseSpec> spec{};      ///< of a workload
  bool retargeted = false;
  std::map<std::string, std::string> built_in_sources{};  ///< by file name

  [[nodiscard]] bool names_cubin() const {
    return compile_settings.arch.find("sm_") != std::string::npos;
  }
};

/// Reads or compiles every operand: PTX, a binary, a folder, a .cu or .cl file, or a workload,
/// which gives a module for each case. Throws InputError, Unsupported or CompileError.
std::vector<PtxInput> load_ptx(const PtxRequest& request, const Catalogue& catalogue);

}  // namespace twinkern
