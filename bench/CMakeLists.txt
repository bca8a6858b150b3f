add_executable(flipstone-ratios ratios.cpp)
target_link_libraries(flipstone-ratios PRIVATE flipstone::pipeline flipstone_simd TBB::tbb)

find_package(benchmark REQUIRED)
add_executable(flipstone-kernels kernels.cpp)
target_link_libraries(flipstone-kernels PRIVATE flipstone::pipeline flipstone::fitting benchmark::benchmark)
