flipstone_cold_folder()

flipstone_library(pipeline
  SOURCES
    checkpoint_matches.cpp fit.cpp footprint.cpp ladder.cpp learner.cpp metrics.cpp pipeline.cpp
    rater.cpp run_folder.cpp run_reporter.cpp run_state.cpp
  PUBLIC flipstone::cluster flipstone::config flipstone::report
  PRIVATE flipstone::interop TBB::tbb)
if(FLIPSTONE_TRAINER_DIR STREQUAL ${PROJECT_BINARY_DIR}/train)
  add_dependencies(flipstone_pipeline flipstone_trainer)
endif()
