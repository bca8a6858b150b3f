flipstone_library(io SOURCES bytes.cpp files.cpp journal.cpp process.cpp text.cpp PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
