flipstone_library(io
  SOURCES bundle.cpp bytes.cpp files.cpp journal.cpp memory.cpp process.cpp text.cpp
  PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
