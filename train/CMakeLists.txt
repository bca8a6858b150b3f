flipstone_library(train
  SOURCES adam.cpp initial_model.cpp modules.cpp replay_window.cpp samples.cpp trainer.cpp
  PUBLIC flipstone::records
  PRIVATE torch TBB::tbb)
