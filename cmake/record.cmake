function(twinkern_record_sources variable)
  list(TRANSFORM ARGN REPLACE ".+" "record/\\0/*.cpp")
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${ARGN})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# The format and the capture need nothing of twinkern's core, since they go into users' programs.
twinkern_record_sources(sources format capture)
add_library(twinkern_capture STATIC ${sources})
twinkern_unify(twinkern_capture)
target_include_directories(twinkern_capture PUBLIC ${PROJECT_SOURCE_DIR} PRIVATE ${xxhash_INCLUDE_DIRS})

twinkern_record_sources(sources read)
add_library(twinkern_record STATIC ${sources})
twinkern_unify(twinkern_record)
target_link_libraries(twinkern_record PUBLIC twinkern_core twinkern_capture PRIVATE twinkern_ptx_tools)
target_link_libraries(twinkern_report PUBLIC twinkern_record)

# A user's program may bring an older C++ library than ours, so each recorder hides a copy of its own.
function(twinkern_recorder api)
  twinkern_record_sources(sources ${api})
  add_library(twinkern_record_${api} MODULE ${sources})
  twinkern_unify(twinkern_record_${api})
  target_link_libraries(twinkern_record_${api} PRIVATE twinkern_capture ${CMAKE_DL_LIBS})
  target_link_options(twinkern_record_${api} PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL
    LINKER:-z,nodelete)
  set_target_properties(twinkern_record_${api} PROPERTIES VISIBILITY_INLINES_HIDDEN ON
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/twinkern)
  install(TARGETS twinkern_record_${api} DESTINATION lib/twinkern)
endfunction()

# The recorder needs the calls that describe a kernel, which came with CUDA 12.4.
if(twinkern_has_cuda AND CUPTI_HEADERS)
  file(STRINGS ${CUDA_HEADERS}/cuda.h describes_kernels REGEX "cuFuncGetParamInfo\\(")
endif()
if(describes_kernels)
  twinkern_recorder(cuda)
  target_include_directories(twinkern_record_cuda SYSTEM PRIVATE ${CUDA_HEADERS} ${CUPTI_HEADERS})
  # The calls of texture references are deprecated, but old programs have no others.
  target_compile_definitions(twinkern_record_cuda PRIVATE CUDA_ENABLE_DEPRECATED)
else()
  message(STATUS "Building without CUPTI's headers of CUDA 12.4 or later: `record` will see only OpenCL")
endif()

twinkern_recorder(opencl)
target_include_directories(twinkern_record_opencl SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
# The library is preloaded, so whatever it exported would replace the program's own.
set(exports ${PROJECT_SOURCE_DIR}/record/opencl/exports.map)
target_link_options(twinkern_record_opencl PRIVATE LINKER:--version-script=${exports} LINKER:-Bsymbolic
  -fno-sanitize=all)
set_property(TARGET twinkern_record_opencl PROPERTY LINK_DEPENDS ${exports})
# It enters every process, so it cannot need a sanitizer's runtime.
foreach(target twinkern_capture twinkern_record_opencl)
  target_compile_options(${target} PRIVATE -fno-sanitize=all)
endforeach()
set_source_files_properties(record/opencl/dlsym_hook.cpp PROPERTIES
  COMPILE_OPTIONS "-O2;-foptimize-sibling-calls")
