add_executable(flipstone-ratios ratios.cpp)
target_link_libraries(flipstone-ratios PRIVATE flipstone::pipeline flipstone_simd TBB::tbb)
