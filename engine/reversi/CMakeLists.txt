flipstone_library(reversi
  SOURCES evaluators.cpp game.cpp position.cpp
  PUBLIC flipstone::core flipstone::search flipstone::network
  PRIVATE flipstone_simd)
set_source_files_properties(evaluators.cpp PROPERTIES COMPILE_OPTIONS ${FLIPSTONE_SEARCH_OPTIONS})
