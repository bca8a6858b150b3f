flipstone_library(search SOURCES engine.cpp mcts.cpp PUBLIC flipstone::core)
