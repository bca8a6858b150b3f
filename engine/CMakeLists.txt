add_subdirectory(core)
add_subdirectory(search)
add_subdirectory(reversi)
add_subdirectory(gomoku)

flipstone_library(engine
  SOURCES games.cpp
  PUBLIC flipstone::core flipstone::search
  PRIVATE flipstone::reversi flipstone::gomoku)
