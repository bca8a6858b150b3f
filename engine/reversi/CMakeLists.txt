flipstone_library(reversi
  SOURCES baseline.cpp game.cpp network_evaluator.cpp position.cpp solver.cpp
  PUBLIC flipstone::search
  PRIVATE flipstone_simd)
set_source_files_properties(baseline.cpp PROPERTIES COMPILE_OPTIONS "${FLIPSTONE_SEARCH_OPTIONS}")
# The solver has no long sums, and would lose 4 % by the other option.
set_source_files_properties(solver.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)
