#pragma once

#include "record/read/recording.hpp"
#include "report/report.hpp"

// These reports set the kernels, copies and compiles of recorded programs side by side.
namespace twinkern {

std::string report_recordings(const std::vector<record::Recording>& recordings, const Style& style);
/// Writes one HTML file that needs no other.
std::string recordings_page(const std::vector<record::Recording>& recordings);

}  // namespace twinkern
