flipstone_library(gomoku
  SOURCES
    baseline.cpp fours.cpp game.cpp greedy.cpp lines.cpp position.cpp renju.cpp threats.cpp
  PUBLIC flipstone::search
  PRIVATE flipstone_simd)
set_source_files_properties(baseline.cpp PROPERTIES COMPILE_OPTIONS "${FLIPSTONE_SEARCH_OPTIONS}")
