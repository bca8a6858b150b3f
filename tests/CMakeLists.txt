find_package(GTest REQUIRED)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

flipstone_cold_folder()

flipstone_library(test_support
  SOURCES support/helpers.cpp support/plain_reversi.cpp
  PUBLIC flipstone::protocols GTest::gmock)
target_compile_definitions(flipstone_test_support PRIVATE
  FLIPSTONE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

include(GoogleTest)

# flipstone_test(NAME LIBRARY SOURCE...) makes one test program.
function(flipstone_test name library)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE flipstone::test_support ${library} GTest::gtest_main)
  flipstone_unity(${name})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

flipstone_test(playing_tests "flipstone::arena;flipstone::selfplay;TBB::tbb"
  arena/match_test.cpp
  arena/seeds_test.cpp
  arena/sprt_test.cpp
  arena/spsa_test.cpp
  arena/statistics_test.cpp
  engine/conformance_test.cpp
  engine/gomoku_test.cpp
  engine/mcts_test.cpp
  engine/renju_test.cpp
  engine/reversi_test.cpp
  engine/search_test.cpp
  engine/threads_test.cpp
  engine/tuned_test.cpp
  io/io_test.cpp
  networks/model_test.cpp
  networks/pattern_test.cpp
  players/clock_test.cpp
  players/players_test.cpp
  protocols/external_test.cpp
  protocols/gomocup_test.cpp
  protocols/gtp_test.cpp
  protocols/nboard_test.cpp
  records/book_test.cpp
  records/import_test.cpp
  records/records_test.cpp
  selfplay/selfplay_test.cpp)

# These load LibTorch, which is slow to start.
flipstone_test(training_tests "flipstone::pipeline;flipstone::fitting;TBB::tbb;torch"
  config/config_test.cpp
  config/idle_keys_test.cpp
  networks/architectures_test.cpp
  pipeline/ladder_test.cpp
  pipeline/pipeline_test.cpp
  train/gradient_test.cpp
  train/sparse_test.cpp
  train/trainer_test.cpp)

flipstone_test(command_tests nlohmann_json::nlohmann_json
  cli/arena_test.cpp
  cli/commands_test.cpp
  cli/faults_test.cpp
  cli/laboratory_test.cpp
  cli/outputs_test.cpp
  cli/people_test.cpp
  cli/ranks_test.cpp
  cli/study_test.cpp
  cli/typed_test.cpp
  cli/verdicts_test.cpp)
add_library(full_disk MODULE mocks/full_disk.cpp)
target_link_libraries(full_disk PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(command_tests PRIVATE
  FLIPSTONE_BIN_DIR="$<TARGET_FILE_DIR:flipstone>"
  FLIPSTONE_FULL_DISK="$<TARGET_FILE:full_disk>"
  FLIPSTONE_MPIEXEC="$<$<BOOL:${MPI_CXX_FOUND}>:${MPIEXEC_EXECUTABLE}>")
add_dependencies(command_tests programs full_disk)

add_executable(library_tests library/library_test.cpp)
target_link_libraries(library_tests PRIVATE flipstone_shared flipstone_settings GTest::gmock GTest::gtest_main)
target_compile_definitions(library_tests PRIVATE FLIPSTONE_MODEL_DIR="${PROJECT_SOURCE_DIR}/models")
gtest_discover_tests(library_tests DISCOVERY_MODE PRE_TEST)

# ThreadSanitizer cannot follow TBB, so here a search runs on the threads of the static build.
flipstone_test(thread_tests "flipstone::arena;TBB::tbb"
  arena/threads_test.cpp engine/threads_test.cpp ../engine/search/threads_standard.cpp)

# Only the static build links these, but every build checks them.
add_library(static_parts OBJECT
  ../cli/player_commands.cpp ../engine/core/static_highway.cpp)
target_link_libraries(static_parts PRIVATE flipstone::protocols flipstone_simd)

# For .ci/integration, which also builds the example against an installation.
add_executable(float_values integration/float_values.cpp)
target_link_libraries(float_values PRIVATE flipstone::test_support flipstone::train nlohmann_json::nlohmann_json)
add_dependencies(float_values flipstone_trainer)
add_library(example OBJECT ../examples/cpp/own_game.cpp)
target_link_libraries(example PRIVATE flipstone_shared flipstone_settings)
target_compile_definitions(example PRIVATE MODEL_DIR="models")

# Every build compiles the fuzz target, and that of .ci/sanitize links it.
add_library(fuzz_target OBJECT fuzz/readers.cpp)
target_link_libraries(fuzz_target PUBLIC flipstone::pipeline)
if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
  add_executable(fuzz_readers)
  target_link_libraries(fuzz_readers PRIVATE fuzz_target -fsanitize=fuzzer)
endif()

if(FLIPSTONE_PYTHON)
  foreach(name data players examples)
    add_test(NAME Python.${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
      COMMAND ${FLIPSTONE_PYTHON} -m pytest --quiet -p no:cacheprovider tests/python/test_${name}.py)
    set_tests_properties(Python.${name} PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
  endforeach()
endif()
