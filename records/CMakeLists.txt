flipstone_library(records
  SOURCES
    export.cpp game_file.cpp game_record.cpp game_writer.cpp ggf.cpp import.cpp openings.cpp pgn.cpp
    psq.cpp sgf.cpp text_lines.cpp wthor.cpp
  PUBLIC flipstone::engine
  PRIVATE TBB::tbb zstd::libzstd_shared)
