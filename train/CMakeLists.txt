# What a config needs, without LibTorch.
flipstone_library(shapes SOURCES initial_model.cpp PUBLIC flipstone::engine)

flipstone_library(train
  SOURCES adam.cpp cell_pooling.cpp modules.cpp pattern_module.cpp
    row_kernels.cpp policy_gradient.cpp replay_window.cpp samples.cpp trainer.cpp
  PUBLIC flipstone::records flipstone::shapes
  PRIVATE flipstone_simd torch TBB::tbb)
