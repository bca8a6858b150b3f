flipstone_cold_folder()

# Looked up again after each commit, and after each change to the code that a run depends on.
get_property(libraries GLOBAL PROPERTY flipstone_libraries)
list(REMOVE_ITEM libraries flipstone_torch)
file(GLOB log ${PROJECT_SOURCE_DIR}/.git/logs/HEAD)
set(commit ${CMAKE_CURRENT_BINARY_DIR}/commit.cpp)
add_custom_command(OUTPUT ${commit}
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUT=${commit} -P ${PROJECT_SOURCE_DIR}/cmake/commit.cmake
  DEPENDS ${log} ${libraries})
add_library(flipstone_commit STATIC ${commit})
target_link_libraries(flipstone_commit PRIVATE flipstone::io)

flipstone_library(run
  SOURCES
    checkpoint_matches.cpp convert.cpp cpu_meter.cpp fit.cpp footprint.cpp ladder.cpp learner.cpp
    metrics.cpp pipeline.cpp provenance.cpp run_folder.cpp run_record.cpp run_state.cpp
    training.cpp
  PUBLIC flipstone::job
  PRIVATE flipstone_commit flipstone_simd OpenSSL::Crypto TBB::tbb)
if(FLIPSTONE_TRAINER_DIR STREQUAL ${PROJECT_BINARY_DIR}/train/fit)
  add_dependencies(flipstone_run flipstone_trainer)
endif()
