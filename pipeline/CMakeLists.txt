flipstone_library(pipeline
  SOURCES config.cpp fit.cpp pipeline.cpp run_folder.cpp schema.cpp settings.cpp suite.cpp workloads.cpp
  PUBLIC flipstone::arena flipstone::selfplay flipstone::train
  PRIVATE TBB::tbb yaml-cpp::yaml-cpp)
