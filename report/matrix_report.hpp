#pragma once

#include "core/workload/matrix_facts.hpp"
#include "report/report.hpp"

namespace twinkern {

/// In JSON, the output is the one matrix's object, or with `as_list`, {"matrices": [...]}.
std::string report_matrices(const std::vector<MatrixFacts>& matrices, bool as_list,
                            const Style& style);

}  // namespace twinkern
