#pragma once

#include "core/workload.hpp"
#include "ptx_tools/listing.hpp"
#include "runner/ptx_request.hpp"

namespace twinkern {

/// One module, with where it came from.
struct PtxInput {
  ptx::Listing listing;
  std::size_t operand = 0;
  std::string stem{};  ///< for the name of a dump
  std::string api{};   ///< where it was compiled here
  bool is_workload = false;
  std::map<std::string, std::string> built_in_sources{};  ///< by file name
};

/// Reads or compiles every operand: PTX, a binary, a folder, a .cu or .cl file, or a workload,
/// which gives a module for each case. Throws InputError, Unsupported or CompileError.
std::vector<PtxInput> load_ptx(const PtxRequest& request, const Catalogue& catalogue);

}  // namespace twinkern
