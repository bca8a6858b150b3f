set(searches evaluators.cpp pattern_evaluator.cpp solver.cpp)
flipstone_library(reversi
  SOURCES ${searches} calibration.cpp game.cpp patterns.cpp position.cpp
  PUBLIC flipstone::core flipstone::search flipstone::network
  PRIVATE flipstone_simd)
set_source_files_properties(${searches} PROPERTIES COMPILE_OPTIONS ${FLIPSTONE_SEARCH_OPTIONS})
