flipstone_library(arena
  SOURCES match.cpp ratings.cpp referee.cpp statistics.cpp suite_summary.cpp summary.cpp
  PUBLIC flipstone::players nlohmann_json::nlohmann_json
  PRIVATE TBB::tbb)
