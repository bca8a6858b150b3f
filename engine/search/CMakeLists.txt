flipstone_library(search SOURCES searcher.cpp PUBLIC flipstone::core)
