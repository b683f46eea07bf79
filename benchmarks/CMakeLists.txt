# Each checks targets, and exits with 1 where one is missed. CTest runs none.
add_executable(benchmark_ptx ptx.cpp)
target_link_libraries(benchmark_ptx PRIVATE twinkern_report benchmark::benchmark)

add_executable(benchmark_report report.cpp)
target_link_libraries(benchmark_report PRIVATE twinkern_core)
add_dependencies(benchmark_report twinkern)

add_executable(benchmark_compare compare.cpp)
target_link_libraries(benchmark_compare PRIVATE twinkern_core)

add_executable(benchmark_matrix matrix.cpp)
target_link_libraries(benchmark_matrix PRIVATE twinkern_workloads)

# These need a GPU.
add_executable(benchmark_fairness fairness.cpp)
target_link_libraries(benchmark_fairness PRIVATE twinkern_runner)

add_executable(benchmark_study study.cpp)
target_link_libraries(benchmark_study PRIVATE twinkern_core)
add_dependencies(benchmark_study twinkern)

add_executable(benchmark_sparse sparse.cpp)
target_link_libraries(benchmark_sparse PRIVATE twinkern_core)
add_dependencies(benchmark_sparse twinkern)

add_executable(benchmark_dense dense.cpp)
target_link_libraries(benchmark_dense PRIVATE twinkern_core)
add_dependencies(benchmark_dense twinkern)

add_executable(benchmark_stencil stencil.cpp)
target_link_libraries(benchmark_stencil PRIVATE twinkern_core)
add_dependencies(benchmark_stencil twinkern)

add_executable(benchmark_explain explain.cpp)
target_link_libraries(benchmark_explain PRIVATE twinkern_core)
add_dependencies(benchmark_explain twinkern twinkern_planted)
