# Compiler settings that every target shares.
add_library(flipstone_settings INTERFACE)
target_include_directories(flipstone_settings INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(flipstone_settings INTERFACE fmt::fmt)
target_compile_definitions(flipstone_settings INTERFACE FLIPSTONE_VERSION="${PROJECT_VERSION}")
# A fused multiply-add rounds differently, and only some instruction sets have one.
target_compile_options(flipstone_settings INTERFACE
  -ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${FLIPSTONE_WERROR}>:-Werror>)
# GCC 12 sees impossible sizes inside its own std::string and std::vector.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  target_compile_options(flipstone_settings INTERFACE -Wno-restrict -Wno-alloc-size-larger-than)
endif()

# Settings for sources that Highway compiles once per instruction set.
add_library(flipstone_simd INTERFACE)
target_link_libraries(flipstone_simd INTERFACE hwy::hwy)
set(sets ${FLIPSTONE_VECTORS} EMU128 SCALAR)
list(JOIN sets "|HWY_" sets)
if(EMSCRIPTEN)
  # A browser refuses a module with any instruction that it lacks, so there is nothing to choose.
  target_compile_definitions(flipstone_simd INTERFACE HWY_COMPILE_ONLY_STATIC)
else()
  target_compile_definitions(flipstone_simd INTERFACE
    HWY_COMPILE_ALL_ATTAINABLE
    "HWY_DISABLED_TARGETS=(~(HWY_${sets}))")
endif()

# For the sources of the searches: their vector code is explicit, and the scalar path is meant to
# be scalar.
set(FLIPSTONE_SEARCH_OPTIONS -fno-tree-vectorize)

# Compiles a target's sources as one unit, because most of a small file's time goes into the
# libraries' headers. A source that Highway includes into itself stays apart, as do those named
# after the target. Clang's analyzer looks into a unit's members only under this group name.
function(flipstone_unity target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    file(STRINGS ${source} per_instruction_set REGEX "foreach_target")
    if(NOT per_instruction_set AND NOT source IN_LIST ARGN)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP UnifiedSource)
    endif()
  endforeach()
endfunction()

# The files of a folder that fit the patterns. CMake runs again when the folder changes, which unlike
# CONFIGURE_DEPENDS leaves a build with nothing to do silent.
function(flipstone_glob result folder)
  list(TRANSFORM ARGN PREPEND ${folder}/)
  file(GLOB files ${ARGN})
  set(${result} ${files} PARENT_SCOPE)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
endfunction()

# For a folder in which no time is spent: full optimisation would only lengthen the build.
macro(flipstone_cold_folder)
  add_compile_options($<$<CONFIG:Release>:-Og> $<$<CONFIG:None>:-O0>)
endmacro()

# flipstone_library(NAME SOURCES ... [PUBLIC ...] [PRIVATE ...]) makes the target of one folder.
function(flipstone_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(flipstone_${name} STATIC ${arg_SOURCES})
  add_library(flipstone::${name} ALIAS flipstone_${name})
  target_link_libraries(flipstone_${name}
    PUBLIC flipstone_settings ${arg_PUBLIC}
    PRIVATE ${arg_PRIVATE})
  flipstone_unity(flipstone_${name})
  set_property(GLOBAL APPEND PROPERTY flipstone_libraries flipstone_${name})
endfunction()

# flipstone_embed(OUTPUT FOLDER FILE...) writes text files as the entries of a std::map, each under
# its name within the folder.
function(flipstone_embed output folder)
  set(entries "")
  foreach(path IN LISTS ARGN)
    file(READ ${path} text)
    file(RELATIVE_PATH name ${folder} ${path})
    string(APPEND entries "{\"${name}\", R\"asset(${text})asset\"},\n")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  file(CONFIGURE OUTPUT ${output} CONTENT "@entries@" @ONLY)
endfunction()
