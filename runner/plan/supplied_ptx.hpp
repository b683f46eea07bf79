#pragma once

#include "core/workload/workload.hpp"
#include "runner/plan/hardware.hpp"
#include "runner/plan/request.hpp"

namespace twinkern {

/// A dump keeps a second copy of each file in this folder, for an edit to be compared with.
inline constexpr const char* originals_folder = "original";

/// Returns the cases of a request with --ptx. An edited file comes after its original. A file's
/// provenance says which case it is for, and the axes then only choose among files. Throws
/// InputError.
std::vector<CaseSpec> supplied_cases(const Request& request, const Catalogue& catalogue,
                                     const Hardware& hardware);

}  // namespace twinkern
