flipstone_library(reversi
  SOURCES evaluators.cpp game.cpp position.cpp
  PUBLIC flipstone::core flipstone::search flipstone::network
  PRIVATE flipstone_simd)
