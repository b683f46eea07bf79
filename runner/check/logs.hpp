#pragma once

#include "core/results/check_result.hpp"

// Each gives the faults of a tool's log, once for each kind and set of places, without source text.
namespace twinkern {

std::vector<Fault> read_oclgrind_log(const std::string& log);
std::vector<Fault> read_sanitizer_log(const std::string& log);

}  // namespace twinkern
