add_executable(flipstone
  analyze.cpp arena.cpp bench.cpp command.cpp engine.cpp export.cpp info.cpp main.cpp perft.cpp
  progress.cpp train.cpp training_progress.cpp)
target_link_libraries(flipstone PRIVATE flipstone::pipeline CLI11::CLI11 TBB::tbb)

# What `./run build` makes.
add_custom_target(programs DEPENDS flipstone)
