#pragma once

#include <string>

namespace twinkern {

/// Tells whether the value that OpenCL C source reads at this line and column becomes the expected
/// value of a compare-and-swap in the same function. Such a read may be stale without harm, since
/// the swap then fails. Lines and columns count from 1.
bool is_expected_by_compare_and_swap(const std::string& source, std::size_t line,
                                     std::size_t column);

}  // namespace twinkern
