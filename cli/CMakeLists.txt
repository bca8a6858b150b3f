flipstone_cold_folder()

add_executable(flipstone
  analyze.cpp arena.cpp bench.cpp board_picture.cpp command.cpp completion.cpp engine.cpp export.cpp
  fit.cpp info.cpp main.cpp matches.cpp outputs.cpp perft.cpp play.cpp progress.cpp report.cpp
  selfplay.cpp serve.cpp solve.cpp tournament.cpp train.cpp training_progress.cpp)
target_link_libraries(flipstone PRIVATE flipstone::bench flipstone::interop flipstone::server CLI11::CLI11 TBB::tbb)
flipstone_unity(flipstone main.cpp)

# The tournament program: no arguments, and its network beside it.
add_executable(pbrain-flipstone pbrain.cpp)
target_link_libraries(pbrain-flipstone PRIVATE flipstone::protocols)
file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/models/gomoku.safetensors
  ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/gomoku.safetensors SYMBOLIC)

# Where io::bundled looks.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/flipstone)
foreach(folder configs models)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/flipstone/${folder} SYMBOLIC)
endforeach()

# What `./run build` makes.
add_custom_target(programs DEPENDS flipstone pbrain-flipstone flipstone_shared)
