# Else a prefetch for writing only reads, and the store then waits for other cores to give up the line.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_compile_options(-mprfchw)
endif()

flipstone_library(fit
  SOURCES npz_reader.cpp replay_window.cpp sample_files.cpp sample_store.cpp samples.cpp trainer.cpp
  PUBLIC flipstone::cluster flipstone::networks flipstone::records
  PRIVATE ${CMAKE_DL_LIBS} PkgConfig::libzip TBB::tbb)

# All that needs LibTorch. Programs load it as a plug-in, and tests link it.
get_property(modules GLOBAL PROPERTY flipstone_module_sources)
flipstone_library(torch
  SOURCES
    adam.cpp adam_blocks.cpp adam_kernel.cpp descent.cpp policy_gradient.cpp regression.cpp
    torch_trainer.cpp ${modules}
  PUBLIC flipstone::fit
  PRIVATE flipstone_simd torch TBB::tbb)
add_library(flipstone_trainer MODULE $<TARGET_OBJECTS:flipstone_torch>)
target_link_libraries(flipstone_trainer PRIVATE flipstone::torch torch)
target_link_options(flipstone_trainer PRIVATE LINKER:--no-undefined LINKER:--allow-shlib-undefined)
