flipstone_library(selfplay SOURCES selfplay.cpp PUBLIC flipstone::players PRIVATE TBB::tbb)
