flipstone_library(bench SOURCES workloads.cpp PUBLIC flipstone::networks)

if(BUILD_TESTING)
  add_executable(flipstone-ratios ratios.cpp)
  target_link_libraries(flipstone-ratios PRIVATE
    flipstone::bench flipstone::selfplay flipstone::fit flipstone_simd TBB::tbb)
  add_dependencies(flipstone-ratios flipstone_trainer)

  add_executable(flipstone-scaling scaling.cpp)
  target_link_libraries(flipstone-scaling PRIVATE flipstone::run)
  add_dependencies(flipstone-scaling flipstone_trainer)

  add_executable(flipstone-fit-threads fit_threads.cpp)
  target_link_libraries(flipstone-fit-threads PRIVATE flipstone::run)
  add_dependencies(flipstone-fit-threads flipstone_trainer)

  add_executable(flipstone-threads search_threads.cpp)
  target_link_libraries(flipstone-threads PRIVATE flipstone::selfplay)

  add_executable(flipstone-losses move_loss.cpp)
  target_link_libraries(flipstone-losses PRIVATE flipstone::players TBB::tbb)

  add_executable(flipstone-errors exact_error.cpp)
  target_link_libraries(flipstone-errors PRIVATE flipstone::arena)

  add_executable(flipstone-c-speed c_speed.cpp)
  target_compile_options(flipstone-c-speed PRIVATE -march=native)
  target_link_libraries(flipstone-c-speed PRIVATE flipstone::c_export flipstone::players)

  find_package(benchmark REQUIRED)
  add_executable(flipstone-kernels kernels.cpp)
  target_link_libraries(flipstone-kernels PRIVATE flipstone::bench flipstone::torch benchmark::benchmark)
endif()
