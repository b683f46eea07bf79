#pragma once

#include "report/html/sections.hpp"

namespace twinkern::html {

/// Sets each kernel's source, PTX and SASS side by side, linked by source line and shaded by time.
/// The lines that `causes` name are marked. Gives "" for a case without a listing.
std::string profile_view(const CaseResult& result, const Run& run,
                         const std::vector<SourceCause>& causes = {});

}  // namespace twinkern::html
