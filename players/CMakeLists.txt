flipstone_library(players
  SOURCES book_player.cpp clock.cpp clocked_player.cpp entrant.cpp spec.cpp swap2.cpp
  PUBLIC flipstone::networks flipstone::records)
