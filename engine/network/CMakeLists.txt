flipstone_library(network
  SOURCES flat.cpp head.cpp model.cpp pattern.cpp pooled.cpp safetensors.cpp
  PUBLIC flipstone::core flipstone::search
  PRIVATE nlohmann_json::nlohmann_json )
