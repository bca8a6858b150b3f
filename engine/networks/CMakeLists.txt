# The registry. A game's usual architecture is the first one here that plays it.
set(architectures
  areas
  flat
  corners
  patterns
  lines
)

# Of an architecture's folder, module*.cpp joins the trainer's plug-in and onnx.cpp, if it has one,
# the exporter, so that players link neither LibTorch nor protobuf. tuples/ is no architecture, but
# holds what those over Reversi's patterns share.
set(sources architecture.cpp dense.cpp inputs.cpp model.cpp predictions.cpp safetensors.cpp)
set(module_sources module.cpp module_kernels.cpp module_pass.cpp)
list(TRANSFORM module_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
# GCC would put off each sum of an unrolled loop until its use, and spill the terms.
set(search_options ${FLIPSTONE_SEARCH_OPTIONS} $<$<CXX_COMPILER_ID:GNU>:-fno-tree-ter>)
foreach(name IN LISTS architectures)
  string(APPEND registry "FLIPSTONE_ARCHITECTURE(${name})\n")
  set_source_files_properties(${name}/search.cpp PROPERTIES COMPILE_OPTIONS "${search_options}")
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${name}/onnx.cpp)
    string(APPEND exported "FLIPSTONE_ARCHITECTURE(${name})\n")
  endif()
endforeach()
foreach(name IN LISTS architectures ITEMS tuples)
  flipstone_glob(own ${name} *.cpp)
  foreach(source IN LISTS own)
    if(source MATCHES "/module[^/]*$")
      list(APPEND module_sources ${source})
    elseif(source MATCHES "/onnx.cpp$")
      list(APPEND onnx_sources ${source})
    else()
      list(APPEND sources ${source})
    endif()
  endforeach()
endforeach()
file(CONFIGURE OUTPUT architectures.inc CONTENT "${registry}")
file(CONFIGURE OUTPUT onnx_architectures.inc CONTENT "${exported}")
set_property(GLOBAL PROPERTY flipstone_module_sources ${module_sources})

flipstone_library(networks
  SOURCES ${sources}
  PUBLIC flipstone::engine
  PRIVATE flipstone_simd)
target_include_directories(flipstone_networks PUBLIC ${CMAKE_CURRENT_BINARY_DIR})

if(NOT FLIPSTONE_ENGINE_ONLY)
  add_subdirectory(c)
  add_subdirectory(onnx)
endif()
