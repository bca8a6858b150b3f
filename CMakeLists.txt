cmake_minimum_required(VERSION 3.25)
project(flipstone VERSION 0.1.0 LANGUAGES CXX)

option(FLIPSTONE_WERROR "Treat compiler warnings as errors" OFF)
option(FLIPSTONE_MPI "Use MPI if it is found" ON)
option(BUILD_TESTING "Build the tests and the benchmarks" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# The compiler of conda-forge adds its libraries' folder too, but after CMake's padding, where an
# installation's scan can miss it.
list(TRANSFORM CMAKE_PREFIX_PATH APPEND /lib OUTPUT_VARIABLE CMAKE_BUILD_RPATH)
# Where programs find the trainer's plug-in.
list(APPEND CMAKE_BUILD_RPATH ${PROJECT_BINARY_DIR}/train)

include(cmake/packages.cmake)
include(cmake/targets.cmake)

add_subdirectory(io)
add_subdirectory(engine)
add_subdirectory(records)
add_subdirectory(players)
add_subdirectory(selfplay)
add_subdirectory(train)
add_subdirectory(arena)
add_subdirectory(cluster)
add_subdirectory(interop)
add_subdirectory(report)
add_subdirectory(pipeline)
add_subdirectory(server)
add_subdirectory(library)
add_subdirectory(cli)

include(cmake/install.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
