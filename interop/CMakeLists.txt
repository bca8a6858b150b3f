flipstone_library(interop
  SOURCES onnx.cpp onnx_graph.cpp tensorboard.cpp
  PUBLIC flipstone::engine
  PRIVATE protobuf::libprotobuf)
