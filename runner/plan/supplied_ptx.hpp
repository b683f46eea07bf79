#pragma once

#include "core/workload/workload.hpp"
#include "runner/plan/request.hpp"

namespace twinkern {

/// Where a dump keeps a second copy of each file, for an edit to be compared with.
inline constexpr const char* originals_folder = "original";

/// The cases of a request with --ptx: each file, after its original where it was edited. A stamp
/// says what a file is for, and the axes then only choose among files. Throws InputError.
std::vector<CaseSpec> supplied_cases(const Request& request, const Catalogue& catalogue,
                                     bool on_gpu);

}  // namespace twinkern
