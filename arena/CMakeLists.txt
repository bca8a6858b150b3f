flipstone_library(arena
  SOURCES match.cpp statistics.cpp summary.cpp
  PUBLIC flipstone::players nlohmann_json::nlohmann_json
  PRIVATE TBB::tbb)
