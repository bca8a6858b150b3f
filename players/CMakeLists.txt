flipstone_library(players
  SOURCES entrant.cpp gomocup_server.cpp gtp_server.cpp line_reader.cpp spec.cpp
  PUBLIC flipstone::records)
target_compile_definitions(flipstone_players PUBLIC FLIPSTONE_VERSION="${PROJECT_VERSION}")
