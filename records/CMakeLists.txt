flipstone_library(records
  SOURCES game_file.cpp game_record.cpp openings.cpp
  PUBLIC flipstone::engine
  PRIVATE TBB::tbb zstd::libzstd_shared)
