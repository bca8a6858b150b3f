flipstone_library(train
  SOURCES adam.cpp cell_pooling.cpp initial_model.cpp modules.cpp pattern_module.cpp
    row_kernels.cpp policy_gradient.cpp replay_window.cpp samples.cpp trainer.cpp
  PUBLIC flipstone::records
  PRIVATE flipstone_simd torch TBB::tbb)
