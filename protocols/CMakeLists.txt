flipstone_cold_folder()

flipstone_library(protocols
  SOURCES
    connection.cpp external.cpp gomocup_client.cpp gomocup_server.cpp gtp_client.cpp gtp_server.cpp
    inbox.cpp line_reader.cpp nboard_client.cpp nboard_server.cpp roster.cpp
  PUBLIC flipstone::players
  PRIVATE TBB::tbb)
target_compile_definitions(flipstone_protocols PUBLIC FLIPSTONE_VERSION="${PROJECT_VERSION}")
