flipstone_cold_folder()

flipstone_library(interop
  SOURCES network_graph.cpp onnx.cpp onnx_graph.cpp tensorboard.cpp ${FLIPSTONE_ONNX_SOURCES}
  PUBLIC flipstone::networks
  PRIVATE protobuf::libprotobuf)
