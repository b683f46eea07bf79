#pragma once

#include "record/read/recording.hpp"

namespace twinkern::record {

/// Gives a C++ kernel's name without its namespaces, template arguments and parameters.
std::string plain_kernel_name(const std::string& name);
/// Gives 1 for names that differ only in capitals and in words such as "cuda" and "kernel", and 0
/// for names that have nothing in common.
double likeness_of_names(const std::string& a, const std::string& b);

/// Pairs the kernels of two programs by their names, their order, their numbers of launches and
/// threads, their buffers, and whether the host reads those. Each Id is a `first_of_name`.
std::vector<std::pair<Id, Id>> pair_kernels(const Trace& a, const Trace& b);

}  // namespace twinkern::record
