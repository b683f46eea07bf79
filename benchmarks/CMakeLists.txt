# Each checks targets, and exits with 1 where one is missed. CTest runs none.
add_executable(benchmark_ptx ptx.cpp)
target_link_libraries(benchmark_ptx PRIVATE twinkern_report benchmark::benchmark)

add_executable(benchmark_matrix matrix.cpp)
target_link_libraries(benchmark_matrix PRIVATE twinkern_workloads)

add_executable(benchmark_fairness fairness.cpp)
target_link_libraries(benchmark_fairness PRIVATE twinkern_runner)

# The folder is one unit, and mutation.cpp is another, so it is added after the unit is made.
file(GLOB mutation_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} mutation/*.cpp)
add_executable(benchmark_mutation ${mutation_sources})
twinkern_unify(benchmark_mutation)
target_sources(benchmark_mutation PRIVATE mutation.cpp)
target_link_libraries(benchmark_mutation
  PRIVATE twinkern_runner tomlplusplus::tomlplusplus CLI11::CLI11)
add_dependencies(benchmark_mutation twinkern)

# These run the program, or read its results.
foreach(name compare dense explain report sparse speed start stencil study)
  add_executable(benchmark_${name} ${name}.cpp)
  target_link_libraries(benchmark_${name} PRIVATE twinkern_core)
  add_dependencies(benchmark_${name} twinkern)
endforeach()
add_dependencies(benchmark_explain twinkern_planted)
