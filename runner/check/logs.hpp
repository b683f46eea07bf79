#pragma once

#include <functional>

#include "core/results/check_result.hpp"

// These functions return the faults in a tool's log. Reports with the same words and places are
// merged into one fault. The places have no source text yet.
namespace twinkern {

/// Tells whether the load at this place and column only reads the value that a compare-and-swap
/// then expects.
using ExpectedValueTest = std::function<bool(const SourcePlace& place, std::size_t column)>;

/// Leaves out the races of such a load with an atomic, and copies of uninitialised values to local
/// or private memory, whose later use is reported.
std::vector<Fault> read_oclgrind_log(const std::string& log,
                                     const ExpectedValueTest& reads_expected_value);
std::vector<Fault> read_sanitizer_log(const std::string& log);

}  // namespace twinkern
