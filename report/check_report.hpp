#pragma once

#include "core/results/check_result.hpp"
#include "report/report.hpp"

namespace twinkern {

std::string report_audits(const std::vector<Audit>& audits, const Style& style);

}  // namespace twinkern
