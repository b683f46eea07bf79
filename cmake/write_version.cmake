# This script touches OUTPUT only when the version or the commit changes, so that nothing else relinks.
set(commit "unknown")
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/.git)
  execute_process(COMMAND git describe --always --dirty --abbrev=40 --exclude=*
    OUTPUT_VARIABLE described OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(described)
    set(commit ${described})
  endif()
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT [[
#include "core/util/version.hpp"

std::string twinkern::tool_version() { return "@VERSION@"; }
std::string twinkern::tool_commit() { return "@commit@"; }
]] @ONLY)
