#pragma once

#include <string>

namespace twinkern {

std::string tool_version();
/// Gives the commit that was built, with "-dirty" where tracked files differed from it.
std::string tool_commit();

}  // namespace twinkern
