# The readers stand apart, so that the fuzzer is quick to build.
flipstone_library(settings_files
  SOURCES config.cpp run_state.cpp schema.cpp settings.cpp suite.cpp
  PUBLIC flipstone::arena flipstone::train
  PRIVATE yaml-cpp::yaml-cpp)

flipstone_library(pipeline
  SOURCES
    examiner.cpp fit.cpp footprint.cpp learner.cpp metrics.cpp pipeline.cpp run_folder.cpp
    run_reporter.cpp spread.cpp workloads.cpp
  PUBLIC
    flipstone::cluster flipstone::report flipstone::selfplay flipstone::settings_files
  PRIVATE flipstone::interop TBB::tbb)
add_dependencies(flipstone_pipeline flipstone_trainer)
