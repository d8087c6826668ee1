# Built on request: cmake --build build --target copy_scan_bench
find_package(benchmark QUIET)
if(benchmark_FOUND)
  add_executable(copy_scan_bench EXCLUDE_FROM_ALL copy_scan_bench.cpp)
  target_link_libraries(copy_scan_bench PRIVATE jvmpulse_engines benchmark::benchmark)
  jvmpulse_warnings(copy_scan_bench)
endif()

# For record_bench.py, which builds it.
add_executable(record_simulation EXCLUDE_FROM_ALL record_simulation.cpp)
target_link_libraries(record_simulation PRIVATE jvmpulse_exporter)
jvmpulse_warnings(record_simulation)
