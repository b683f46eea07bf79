find_package(GTest 1.12 REQUIRED)
find_package(rapidcheck REQUIRED)

# Workloads with planted faults get a program of their own, so that users never see them.
add_executable(twinkern_planted support/planted.cpp support/planted_delay.cpp
  support/planted_ranks.cpp support/probe.cpp)
twinkern_unify(twinkern_planted)
target_link_libraries(twinkern_planted PRIVATE twinkern_cli OpenCL::OpenCL ${CMAKE_DL_LIBS})

add_executable(twinkern_third_backend program/contenders/third_backend_main.cpp)
target_link_libraries(twinkern_third_backend PRIVATE twinkern_cli twinkern_backends)

# These drivers play other people's machines. CUDA's has the real file name, since the loader seeks it.
add_library(fake_cuda MODULE fakes/cuda_driver.cpp)
add_library(fake_nvml MODULE fakes/nvml.cpp)
add_library(fake_opencl MODULE fakes/opencl_driver.cpp)
set_target_properties(fake_cuda PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1)
set_target_properties(fake_nvml PROPERTIES OUTPUT_NAME nvidia-ml SUFFIX .so.1)
# clang-tidy borrows these targets' flags for a test file that it reads alone, hence the includes.
set_target_properties(fake_cuda fake_nvml fake_opencl
  PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fakes)
target_include_directories(fake_opencl SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})

# These play users' programs, for `twinkern record`.
add_executable(recorded_opencl recorded/opencl_main.cpp recorded/code_scenarios.cpp
  recorded/memory_scenarios.cpp recorded/order_scenarios.cpp)
twinkern_unify(recorded_opencl)
add_executable(recorded_unlinked recorded/unlinked_main.cpp)
add_library(recorded_plugin MODULE recorded/opencl_plugin.cpp)
add_library(recorded_preload MODULE recorded/counting_preload.cpp)
add_executable(scripted_program recorded/scripted_program.cpp)
add_executable(heat_opencl ../examples/programs/heat_opencl.cpp)
set(recorded_programs recorded_opencl recorded_unlinked recorded_plugin recorded_preload
  scripted_program heat_opencl)
foreach(target IN LISTS recorded_programs)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${OpenCL_INCLUDE_DIRS})
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
  # They leave their objects to the end of the process, as many real programs do.
  target_compile_options(${target} PRIVATE -fno-sanitize=all -fno-optimize-sibling-calls)
  target_link_options(${target} PRIVATE -fno-sanitize=all)
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fakes)
endforeach()
foreach(target recorded_opencl recorded_plugin scripted_program heat_opencl)
  target_link_libraries(${target} PRIVATE OpenCL::OpenCL)
endforeach()

# The examples are built here too, so that the linters and scripts/check-gpu can reach them.
add_executable(horner ../examples/library/horner.cpp)
target_link_libraries(horner PRIVATE twinkern_library)

add_executable(multiply_c ../examples/sgemm/multiply.c)
target_link_libraries(multiply_c PRIVATE twinkern_sgemm)
include(CheckLanguage)
check_language(Fortran)
if(CMAKE_Fortran_COMPILER)
  enable_language(Fortran)
  add_executable(multiply_fortran ../capi/include/twinkern/twinkern.f90 ../examples/sgemm/multiply.f90)
  target_link_libraries(multiply_fortran PRIVATE twinkern_sgemm)
endif()

# The families of forms register themselves, so the linker would leave them out of a static library.
file(GLOB oracle_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} emulator/oracle/*.cpp)
list(FILTER oracle_sources EXCLUDE REGEX "(/main|_test)\\.cpp$")
add_library(oracle_forms OBJECT ${oracle_sources})
twinkern_unify(oracle_forms)
target_link_libraries(oracle_forms PUBLIC twinkern_backends)
add_executable(twinkern_oracle emulator/oracle/main.cpp)
target_link_libraries(twinkern_oracle PRIVATE oracle_forms)

# The tests and benchmark_report drive browsers with this.
add_library(test_browser STATIC support/browser.cpp support/browser_connection.cpp
  support/browser_process.cpp)
twinkern_unify(test_browser)
find_package(Threads REQUIRED)
target_link_libraries(test_browser PUBLIC twinkern_core PRIVATE Boost::headers Threads::Threads)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
add_executable(twinkern_tests ${sources} support/devices.cpp support/program.cpp support/samples.cpp
  fuzz/ptx_fuzzer.cpp)
twinkern_unify(twinkern_tests)
twinkern_precompile(twinkern_tests <gmock/gmock.h> <gtest/gtest.h>)
target_link_libraries(twinkern_tests PRIVATE twinkern_runner twinkern_backends twinkern_report
  twinkern_pictures twinkern_sgemm oracle_forms test_browser PNG::PNG rapidcheck GTest::gmock_main)
add_dependencies(twinkern_tests twinkern twinkern_planted twinkern_third_backend twinkern_oracle
  horner multiply_c fake_cuda fake_nvml fake_opencl ${recorded_programs})
foreach(optional twinkern_mpi multiply_fortran)
  if(TARGET ${optional})
    add_dependencies(twinkern_tests ${optional})
  endif()
endforeach()

# Only the built program knows its parameterised tests, so CTest's list is written after each link.
set(test_list ${CMAKE_CURRENT_BINARY_DIR}/test_list.cmake)
add_custom_command(TARGET twinkern_tests POST_BUILD
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:twinkern_tests> -DROOT=${PROJECT_SOURCE_DIR}
    -DCACHE_FOLDER=${PROJECT_BINARY_DIR}/test-cache -DOUTPUT=${test_list}
    -P ${PROJECT_SOURCE_DIR}/cmake/write_tests.cmake
  BYPRODUCTS ${test_list} VERBATIM)
set_property(TARGET twinkern_tests PROPERTY LINK_DEPENDS ${PROJECT_SOURCE_DIR}/cmake/write_tests.cmake)
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${test_list})

add_test(NAME Installation COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installation.sh ${PROJECT_BINARY_DIR})
add_test(NAME Readme COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/readme.sh $<TARGET_FILE_DIR:twinkern>)
add_test(NAME DocTables COMMAND ${PROJECT_SOURCE_DIR}/scripts/doc_tables.py $<TARGET_FILE:twinkern> --check)
add_test(NAME DocLinks COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/repository/links.py)
# The longest tests start first, so that neither core idles at the end.
set_tests_properties(Installation Readme PROPERTIES TIMEOUT 900 COST 1000)
# Both use a GPU where there is one. Without one, they had better run side by side.
if(EXISTS /dev/nvidiactl)
  set_tests_properties(Installation Readme PROPERTIES RESOURCE_LOCK gpu)
endif()
