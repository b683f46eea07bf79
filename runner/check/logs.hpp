#pragma once

#include "core/results/check_result.hpp"

// These functions return the faults in a tool's log. Reports with the same words and places are
// merged into one fault. The places have no source text yet.
namespace twinkern {

std::vector<Fault> read_oclgrind_log(const std::string& log);
std::vector<Fault> read_sanitizer_log(const std::string& log);

}  // namespace twinkern
