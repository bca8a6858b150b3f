flipstone_library(players
  SOURCES clock.cpp clocked_player.cpp entrant.cpp spec.cpp
  PUBLIC flipstone::networks flipstone::records)
