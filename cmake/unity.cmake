# CMAKE_UNITY_BUILD compiles many sources as one unit, which suits full builds. Alone, a file spends
# most of its time on the headers that it shares with its neighbours, in the compiler and in clang-tidy.
set(twinkern_unity ${CMAKE_UNITY_BUILD})
# Only twinkern_unify makes units, since CMake's own batches would change with every new file.
set(CMAKE_UNITY_BUILD OFF)

# The part of a source's folder that matches this pattern names its unit. Fewer units read the headers
# less often, but two cores need several. tests/repository/layering_test.cpp reads the next line.
set(twinkern_unit_pattern "^(backends/[^/]+|emulator/instructions|workloads/[^/]+|runner/explain|runner/draft|runner/pairing|record/[^/]+|report/html|tests/program/recording|tests/program/drafts|tests/program/pair_language|tests/program|tests/support|[^/]+)")

function(twinkern_unify target)
  if(NOT twinkern_unity)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source OUTPUT_VARIABLE path)
    cmake_path(RELATIVE_PATH path BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    cmake_path(GET path PARENT_PATH folder)
    string(REGEX MATCH ${twinkern_unit_pattern} unit ${folder})
    string(MAKE_C_IDENTIFIER ${unit} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
