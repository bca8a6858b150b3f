flipstone_cold_folder()

set(sources
  analyze.cpp bench.cpp board_picture.cpp command.cpp engine.cpp interruption.cpp main.cpp perft.cpp play.cpp)
if(FLIPSTONE_ENGINE_ONLY)
  add_executable(flipstone ${sources} player_commands.cpp)
else()
  add_executable(flipstone ${sources}
    all_commands.cpp arena.cpp book.cpp completion.cpp export.cpp fit.cpp info.cpp matches.cpp
    outputs.cpp progress.cpp report.cpp review.cpp selfplay.cpp serve.cpp solve.cpp threads.cpp
    tournament.cpp train.cpp training_progress.cpp tune.cpp)
  target_link_libraries(flipstone PRIVATE flipstone::interop flipstone::server TBB::tbb)
endif()
target_link_libraries(flipstone PRIVATE flipstone::bench flipstone::protocols CLI11::CLI11 nlohmann_json::nlohmann_json)
flipstone_unity(flipstone main.cpp)

# The tournament program: no arguments, and its network inside.
add_executable(pbrain-flipstone brain_network.cpp pbrain.cpp)
target_link_libraries(pbrain-flipstone PRIVATE flipstone::protocols)
set(network ${PROJECT_SOURCE_DIR}/models/gomoku.safetensors)
set_source_files_properties(brain_network.cpp PROPERTIES
  COMPILE_DEFINITIONS FLIPSTONE_BRAIN_NETWORK="${network}" OBJECT_DEPENDS ${network})

# Where io::bundled looks.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/flipstone)
foreach(folder configs models)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/flipstone/${folder} SYMBOLIC)
endforeach()

# What `./run build` makes.
add_custom_target(programs DEPENDS flipstone pbrain-flipstone)
