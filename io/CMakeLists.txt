flipstone_library(io SOURCES files.cpp text.cpp)
