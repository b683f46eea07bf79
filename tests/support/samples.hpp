#pragma once

#include "core/results/results.hpp"

// The samples are made-up results with known figures.
namespace twinkern::test {

DeviceInfo sample_card(const std::string& api);

/// The case has eleven samples around `time_s`, with the same noise in all cases.
CaseResult sample_case(const std::string& api, const std::string& variant, std::int64_t size,
                       double time_s);

/// The results include the comparisons between the cases.
Results sample_results(std::vector<CaseResult> cases);

}  // namespace twinkern::test
