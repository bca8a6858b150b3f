flipstone_library(reversi
  SOURCES baseline.cpp game.cpp network_evaluator.cpp position.cpp solver.cpp
  PUBLIC flipstone::search
  PRIVATE flipstone_simd)
set_source_files_properties(baseline.cpp solver.cpp
  PROPERTIES COMPILE_OPTIONS "${FLIPSTONE_SEARCH_OPTIONS}")
