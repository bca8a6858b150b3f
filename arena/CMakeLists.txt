flipstone_cold_folder()

flipstone_library(arena
  SOURCES
    match.cpp ratings.cpp referee.cpp runner.cpp seeds.cpp spsa.cpp statistics.cpp suite.cpp suite_summary.cpp
    summary.cpp tournament.cpp
  PUBLIC flipstone::players nlohmann_json::nlohmann_json
  PRIVATE TBB::tbb)
