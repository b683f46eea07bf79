# CTest runs no benchmark, since their targets are speeds that depend on the machine.
add_executable(benchmark_ptx ptx.cpp)
target_link_libraries(benchmark_ptx PRIVATE twinkern_report benchmark::benchmark)

add_executable(benchmark_matrix matrix.cpp)
target_link_libraries(benchmark_matrix PRIVATE twinkern_workloads)

file(GLOB fairness_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} fairness/*.cpp)
add_executable(benchmark_fairness fairness.cpp ${fairness_sources})
twinkern_unify(benchmark_fairness)
target_link_libraries(benchmark_fairness PRIVATE twinkern_runner)
add_dependencies(benchmark_fairness twinkern)

# mutation.cpp is added after the unit is made, so that it compiles beside the unit and not within it.
file(GLOB mutation_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} mutation/*.cpp)
add_executable(benchmark_mutation ${mutation_sources})
twinkern_unify(benchmark_mutation)
target_sources(benchmark_mutation PRIVATE mutation.cpp)
target_link_libraries(benchmark_mutation
  PRIVATE twinkern_runner tomlplusplus::tomlplusplus CLI11::CLI11)
add_dependencies(benchmark_mutation twinkern)

# These benchmarks only run the program or read its results, so they need no library but core.
foreach(name compare emulator report shapes sparse speed start stencil study)
  add_executable(benchmark_${name} ${name}.cpp)
  target_link_libraries(benchmark_${name} PRIVATE twinkern_core)
  add_dependencies(benchmark_${name} twinkern)
endforeach()
target_link_libraries(benchmark_report PRIVATE test_browser)

file(GLOB explain_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} explain/*.cpp)
add_executable(benchmark_explain explain.cpp ${explain_sources})
twinkern_unify(benchmark_explain)
target_link_libraries(benchmark_explain PRIVATE twinkern_core)
add_dependencies(benchmark_explain twinkern twinkern_planted)

add_executable(benchmark_record record.cpp record/cuda_device.cpp record/opencl_device.cpp)
twinkern_unify(benchmark_record)
target_link_libraries(benchmark_record PRIVATE twinkern_record OpenCL::OpenCL ${CMAKE_DL_LIBS})
add_dependencies(benchmark_record twinkern)
