# This script writes OUTPUT, which gives CTest each test of the GoogleTest program PROGRAM. It stands
# in for gtest_discover_tests, which cannot label a test by the folder of its source.
set(listing ${OUTPUT}.xml)
execute_process(COMMAND ${PROGRAM} --gtest_list_tests --gtest_output=xml:${listing}
  WORKING_DIRECTORY ${ROOT} OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
file(READ ${listing} xml)
# A parameter's value can hold the semicolons and brackets by which CMake splits lists.
string(REGEX REPLACE " (value|type)_param=\"[^\"]*\"" "" xml "${xml}")
string(REGEX MATCHALL "<test(suite|case) [^>]*>" elements "${xml}")

set(script "")
foreach(element IN LISTS elements)
  if(element MATCHES "^<testsuite name=\"([^\"]+)\"")
    set(suite ${CMAKE_MATCH_1})
  elseif(element MATCHES "^<testcase name=\"([^\"]+)\" file=\"([^\"]*/)?(tests/[^\"]+)/[^/\"]+\"")
    set(name ${suite}.${CMAKE_MATCH_1})
    set(folder ${CMAKE_MATCH_3})
    set(properties "LABELS ${folder}")
    if(suite MATCHES "^Gpu")
      set(properties "LABELS \"${folder};gpu\" RESOURCE_LOCK gpu")
    endif()
    # Tests read their files from the root of the checkout, and keep out of the user's cache.
    string(APPEND script "add_test(${name} [=[${PROGRAM}]=] --gtest_filter=${name})
set_tests_properties(${name} PROPERTIES ${properties} TIMEOUT 600 WORKING_DIRECTORY [=[${ROOT}]=]
  ENVIRONMENT [=[TWINKERN_CACHE=${CACHE_FOLDER}]=] SKIP_REGULAR_EXPRESSION [=[\\[  SKIPPED \\]]=])\n")
  else()
    message(FATAL_ERROR "${listing} has a test with no source file under tests/: ${element}")
  endif()
endforeach()
file(WRITE ${OUTPUT} "${script}")
