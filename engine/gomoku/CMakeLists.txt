flipstone_library(gomoku
  SOURCES evaluators.cpp fours.cpp game.cpp greedy.cpp line_features.cpp lines.cpp position.cpp threats.cpp
  PUBLIC flipstone::core flipstone::search flipstone::network
  PRIVATE flipstone_simd)
set_source_files_properties(evaluators.cpp PROPERTIES COMPILE_OPTIONS ${FLIPSTONE_SEARCH_OPTIONS})
