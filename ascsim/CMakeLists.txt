if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.25)
  project(ascsim VERSION 0.1.0 DESCRIPTION "A model of the Ascend AI Core" LANGUAGES C CXX)
  option(ASCSIM_BUILD_TESTS "Build the tests" ON)
  include(cmake/BuildSettings.cmake)
  enable_testing()
  add_subdirectory(../tensorio tensorio)
endif()

list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_SOURCE_DIR}/cmake)
find_package(ClangForPlugins REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

# The model's run-time. Each folder adds its own sources.
add_library(ascsim_objects OBJECT)
target_include_directories(ascsim_objects PUBLIC include src)
target_link_libraries(ascsim_objects PUBLIC fmt::fmt Threads::Threads ${CMAKE_DL_LIBS}
                      PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(ascsim_objects PRIVATE -fno-semantic-interposition -Werror=switch)

# What users' programs link to.
add_library(ascsim SHARED)
target_link_options(ascsim PRIVATE LINKER:-Bsymbolic-functions)
# For embedding: a library that contains it exports none of its symbols, so it can be loaded beside
# the vendor's run-time.
add_library(ascsim_static STATIC)
target_link_options(ascsim_static INTERFACE LINKER:--exclude-libs,libascsim_static.a)
foreach(library ascsim ascsim_static)
  target_include_directories(${library} PUBLIC include)
  target_link_libraries(${library} PRIVATE ascsim_objects)
endforeach()
install(TARGETS ascsim COMPONENT ascsim)

include(cmake/AddKernels.cmake)
include(cmake/Layout.cmake)
include(cmake/HeaderAliases.cmake)

foreach(part model system chips numerics core calls library checker dataflow timing profile runtime
             host/acl host/ophost host/aclnn worker vendor frontend toolchain package judge server cli)
  add_subdirectory(src/${part})
endforeach()

get_target_property(sources ascsim_objects SOURCES)
foreach(source IN LISTS sources)
  if(source MATCHES "ascsim/src/([a-z_]+(/[a-z_]+)?)/[^/]+$")
    string(MAKE_C_IDENTIFIER ${CMAKE_MATCH_1} folder)
    set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${folder})
  endif()
endforeach()
set_target_properties(ascsim_objects PROPERTIES UNITY_BUILD_MODE GROUP)

if(ASCSIM_BUILD_TESTS)
  find_package(GTest REQUIRED)
  include(GoogleTest)
  foreach(part tests/calls tests/judge tests/library tests/matmul tests/parsers tests/runtime
               tests/timing calibration)
    add_subdirectory(${part})
  endforeach()
endif()
