#pragma once

#include "core/workload/workload.hpp"

namespace twinkern {

bool is_pair_path(const std::string& target);

/// Throws InputError where the pair file cannot be read or has a fault.
std::shared_ptr<const Workload> load_pair(const Path& path);

/// Gives the catalogue with the targets that are pair files in front, where they hide workloads of
/// their name.
Catalogue with_pairs(const Catalogue& catalogue, const Strings& targets);

}  // namespace twinkern
