# TWINKERN_INCREMENTAL shortens the rebuild after an edit, at the cost of a larger build folder.
if(TWINKERN_INCREMENTAL)
  # A change inside a shared library needs no new link of the examples that load it.
  set(CMAKE_LINK_DEPENDS_NO_SHARED ON)
  include(CheckLinkerFlag)
  check_linker_flag(CXX -fuse-ld=lld TWINKERN_HAS_LLD)
  if(TWINKERN_HAS_LLD)
    add_link_options($<$<LINK_LANGUAGE:CXX>:-fuse-ld=lld>)
  endif()
endif()

# Only other projects' headers are precompiled, so that an edit of ours rebuilds only its users.
function(twinkern_precompile target)
  if(TWINKERN_INCREMENTAL)
    target_precompile_headers(${target} PRIVATE <algorithm> <chrono> <cmath> <filesystem> <functional>
      <map> <memory> <optional> <set> <span> <string> <unordered_map> <variant> <vector> <fmt/format.h>
      ${ARGN})
  endif()
endfunction()
