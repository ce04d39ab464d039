cmake_minimum_required(VERSION 3.25)
project(ogive VERSION 0.1.0 DESCRIPTION "GELU and Erf operators" LANGUAGES C CXX)

option(OGIVE_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(OGIVE_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(OGIVE_BUILD_PYTHON "Build the Python extension" OFF)

include(cmake/BuildSettings.cmake)
if(OGIVE_BUILD_TESTS)
  enable_testing()
endif()

set(ASCSIM_BUILD_TESTS ${OGIVE_BUILD_TESTS})
add_subdirectory(ascsim)
