flipstone_cold_folder()

flipstone_library(server
  SOURCES api.cpp http.cpp
  PUBLIC flipstone::pipeline
  PRIVATE httplib::httplib)
