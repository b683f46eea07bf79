cmake_minimum_required(VERSION 3.25...4.1)
project(twinkern VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Verifies and times CUDA and OpenCL kernels on one card, with their PTX")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(TWINKERN_TESTS "Build the tests and benchmarks" ON)
option(TWINKERN_CUDA "Build the CUDA back end where its headers are found" ON)
option(TWINKERN_MPI "Build the plugin for several ranks where MPI is found" ON)
option(TWINKERN_SDL2 "Build the window of `simulate --live` where SDL2's headers are found" ON)
option(TWINKERN_FUZZER "Build the libFuzzer targets alone; see scripts/fuzz" OFF)
option(TWINKERN_WERROR "Treat warnings as errors" OFF)
option(TWINKERN_INCREMENTAL "Precompile headers, and link with lld where it is found" OFF)
option(CMAKE_UNITY_BUILD "Compile folders as single units, which is faster for a full build" OFF)

add_compile_options(-Wall -Wextra $<$<BOOL:${TWINKERN_WERROR}>:-Werror>)

include(cmake/dependencies.cmake)
include(cmake/incremental.cmake)
include(cmake/unity.cmake)

# Each top folder is one static library, so that its links to the others are stated in one place.
function(twinkern_library folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE;EXCLUDE;PRECOMPILE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${folder}/*.cpp)
  list(REMOVE_ITEM sources ${arg_EXCLUDE} "")
  add_library(twinkern_${folder} STATIC ${sources})
  twinkern_unify(twinkern_${folder})
  twinkern_precompile(twinkern_${folder} ${arg_PRECOMPILE})
  target_include_directories(twinkern_${folder} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(twinkern_${folder} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

if(twinkern_has_cuda)
  set(unused_backend_files backends/cuda/absent.cpp)
else()
  set(unused_backend_files backends/cuda/card_memory.cpp backends/cuda/copy_queue.cpp
    backends/cuda/device.cpp backends/cuda/discovery.cpp backends/cuda/driver.cpp
    backends/cuda/memory.cpp backends/cuda/queue.cpp backends/compilers/nvrtc.cpp)
endif()

twinkern_library(core PUBLIC fmt::fmt nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus
  PRIVATE PkgConfig::xxhash Boost::headers)
twinkern_library(ptx_tools PRIVATE fmt::fmt ${LIBIBERTY})
twinkern_library(report PUBLIC twinkern_core twinkern_ptx_tools)
twinkern_library(emulator PUBLIC twinkern_core twinkern_ptx_tools Boost::headers)
# The emulator must round each operation as it is written, and reads registers as several types.
target_compile_options(twinkern_emulator
  PUBLIC -fopenmp-simd PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math -fno-strict-aliasing)
# clang warns of each loop that it leaves scalar, as it does under the sanitizers.
target_compile_options(twinkern_emulator PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
include(cmake/generated.cmake)

if(TWINKERN_FUZZER)
  # The reports share a unit with those of recordings, whose library this build leaves out.
  add_executable(ptx_fuzzer tests/fuzz/ptx_fuzzer.cpp tests/fuzz/mutator.cpp
    record/read/kernel_twins.cpp)
  target_link_libraries(ptx_fuzzer PRIVATE twinkern_report)
  target_link_options(ptx_fuzzer PRIVATE -fsanitize=fuzzer)
  add_executable(emulator_fuzzer tests/fuzz/emulator_fuzzer.cpp tests/fuzz/mutator.cpp)
  target_link_libraries(emulator_fuzzer PRIVATE twinkern_emulator)
  target_link_options(emulator_fuzzer PRIVATE -fsanitize=fuzzer)
  file(GLOB matrix_sources CONFIGURE_DEPENDS workloads/matrix/*.cpp)
  add_executable(matrix_fuzzer tests/fuzz/matrix_fuzzer.cpp ${matrix_sources})
  target_include_directories(matrix_fuzzer SYSTEM PRIVATE ${FAST_FLOAT_HEADERS})
  target_link_libraries(matrix_fuzzer PRIVATE twinkern_core ZLIB::ZLIB)
  target_link_options(matrix_fuzzer PRIVATE -fsanitize=fuzzer)
  return()
endif()

target_link_libraries(twinkern_emulator PRIVATE OpenMP::OpenMP_CXX)
twinkern_library(backends PUBLIC twinkern_core twinkern_emulator
  PRIVATE OpenCL::OpenCL OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS}
  EXCLUDE ${unused_backend_files} backends/mpi/plugin.cpp)
if(MPI_CXX_FOUND)
  add_library(twinkern_mpi MODULE backends/mpi/plugin.cpp)
  target_include_directories(twinkern_mpi PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(twinkern_mpi PRIVATE MPI::MPI_CXX)
  set_target_properties(twinkern_mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/twinkern)
endif()
if(SDL2_HEADERS)
  set_source_files_properties(backends/window.cpp PROPERTIES COMPILE_DEFINITIONS TK_HAS_SDL2
    COMPILE_OPTIONS "-isystem;${SDL2_HEADERS}" SKIP_PRECOMPILE_HEADERS ON)
endif()
twinkern_library(pictures PUBLIC twinkern_core PRIVATE PNG::PNG OpenMP::OpenMP_CXX)
twinkern_library(workloads PUBLIC twinkern_core PRIVATE OpenMP::OpenMP_CXX ZLIB::ZLIB)
set_source_files_properties(workloads/dense/nbody_openmp.cpp PROPERTIES COMPILE_OPTIONS -fno-math-errno
  SKIP_PRECOMPILE_HEADERS ON)
target_include_directories(twinkern_workloads SYSTEM PRIVATE ${FAST_FLOAT_HEADERS})
twinkern_library(pair_file PUBLIC twinkern_core PRIVATE twinkern_ptx_tools PkgConfig::muparser)
include(cmake/record.cmake)
twinkern_library(runner PUBLIC twinkern_core twinkern_workloads twinkern_pair_file twinkern_ptx_tools
  twinkern_record
  PRIVATE twinkern_backends twinkern_pictures benchmark::benchmark Boost::headers PkgConfig::libdw)
twinkern_library(cli PUBLIC twinkern_runner PRIVATE twinkern_report CLI11::CLI11
  EXCLUDE cli/twinkern.cpp PRECOMPILE <CLI/CLI.hpp>)
if(twinkern_has_cuda)
  target_include_directories(twinkern_backends SYSTEM PRIVATE ${CUDA_HEADERS} ${NVRTC_HEADERS})
endif()

add_executable(twinkern cli/twinkern.cpp)
target_link_libraries(twinkern PRIVATE twinkern_cli)
add_dependencies(twinkern twinkern_record_opencl)
if(TARGET twinkern_record_cuda)
  add_dependencies(twinkern twinkern_record_cuda)
endif()

# The shared library hides all that it depends on, so that its users need one header and nothing else.
add_library(twinkern_library SHARED library/library.cpp)
target_include_directories(twinkern_library INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/library/include> $<INSTALL_INTERFACE:include>)
target_compile_features(twinkern_library INTERFACE cxx_std_17)
target_link_libraries(twinkern_library PRIVATE twinkern_cli)
target_link_options(twinkern_library PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(twinkern_library PROPERTIES OUTPUT_NAME twinkern EXPORT_NAME twinkern
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION})

add_library(twinkern_sgemm SHARED capi/context.cpp capi/sgemm.cpp)
target_include_directories(twinkern_sgemm INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/capi/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(twinkern_sgemm PRIVATE twinkern_workloads twinkern_backends)
target_link_options(twinkern_sgemm PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(twinkern_sgemm PROPERTIES EXPORT_NAME sgemm SOVERSION 1)

include(cmake/package.cmake)

if(TWINKERN_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
endif()
