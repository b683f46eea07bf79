#pragma once

#include "core/results/check_result.hpp"
#include "report/report.hpp"

namespace twinkern {

std::string report_check_results(const std::vector<CheckResult>& check_results, const Style& style);

}  // namespace twinkern
