flipstone_library(pipeline
  SOURCES
    config.cpp examiner.cpp fit.cpp footprint.cpp learner.cpp metrics.cpp pipeline.cpp
    run_folder.cpp run_reporter.cpp run_state.cpp schema.cpp settings.cpp spread.cpp suite.cpp
    workloads.cpp
  PUBLIC flipstone::cluster flipstone::report flipstone::selfplay flipstone::train
  PRIVATE flipstone::interop TBB::tbb yaml-cpp::yaml-cpp)
