flipstone_library(players
  SOURCES
    clock.cpp connection.cpp entrant.cpp external.cpp gomocup_client.cpp gomocup_server.cpp
    gtp_client.cpp gtp_server.cpp line_reader.cpp nboard_client.cpp nboard_server.cpp spec.cpp
  PUBLIC flipstone::records
  PRIVATE TBB::tbb)
target_compile_definitions(flipstone_players PUBLIC FLIPSTONE_VERSION="${PROJECT_VERSION}")
