#pragma once

#include "core/results/results.hpp"

// Made-up results with known figures.
namespace twinkern::test {

DeviceInfo sample_card(const std::string& api);

/// Eleven samples around `time_s`, whose noise all cases share.
CaseResult sample_case(const std::string& api, const std::string& variant, std::int64_t size,
                       double time_s);

/// With the comparisons worked out.
Results sample_results(std::vector<CaseResult> cases);

}  // namespace twinkern::test
