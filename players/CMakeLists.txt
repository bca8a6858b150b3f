flipstone_library(players
  SOURCES clock.cpp entrant.cpp spec.cpp
  PUBLIC flipstone::networks flipstone::records)
