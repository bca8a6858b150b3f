# Under pip, a conda environment need not be active: its Python leads to its compiler and libraries.
execute_process(COMMAND ${Python_EXECUTABLE} -c "import sys; print(sys.base_prefix, end='')"
  OUTPUT_VARIABLE environment)
if(EXISTS ${environment}/bin/x86_64-conda-linux-gnu-g++)
  set(CMAKE_CXX_COMPILER ${environment}/bin/x86_64-conda-linux-gnu-g++)
  list(PREPEND CMAKE_PREFIX_PATH ${environment})
  set(FLIPSTONE_ENVIRONMENT_LIBRARIES ${environment}/lib)
endif()

find_path(highway_headers hwy/highway.h PATHS /usr/include /usr/local/include PATH_SUFFIXES include)
if(NOT highway_headers)
  message(FATAL_ERROR "pip does not install the C++ libraries that flipstone is built on. Use the "
    "Python of a conda environment made from environment.yml, or on Debian 12 run "
    "`DEPS=system ./run build` first. See docs/python.md.")
endif()
