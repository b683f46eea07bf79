#pragma once

#include "core/results/stored_run.hpp"

namespace twinkern {

/// Reads a copy of source that a result folder holds. Throws InputError where it is missing, or no
/// longer has the hash in its name.
std::string read_copy(const StoredRun& run, const std::string& name);

/// Gives "common.h" for "source/common-1a2b3c4d.h".
std::string original_name_of(const std::string& copy);

/// Gives the copy of a case's pair file. Throws InputError where the results name none.
std::string pair_copy_of(const CaseResult& stored);

}  // namespace twinkern
