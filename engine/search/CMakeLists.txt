flipstone_library(search SOURCES mcts.cpp searcher.cpp PUBLIC flipstone::core)
