# Configures an operator project against stand-ins for the vendor's functions, which record what
# they are given. src/toolchain/project_layout.cpp runs this, and reads the record.
#   ASCSIM_PROJECT  the project's folder
#   ASCSIM_START    the folder whose CMakeLists.txt is run: the project's, or its op_kernel
#   ASCSIM_RECORD   the file that gets a line for each fact, with tabs between the fields
cmake_minimum_required(VERSION 3.18)
set(CMAKE_MAKE_PROGRAM "${CMAKE_COMMAND}" CACHE FILEPATH "Never run")
project(operator LANGUAGES NONE)

include(NoEffects.cmake)
include(Toolkit.cmake)
include(Repository.cmake)

# msopgen's build.sh configures with the first preset.
if(EXISTS "${ASCSIM_PROJECT}/CMakePresets.json" AND CMAKE_VERSION VERSION_GREATER_EQUAL 3.19)
  file(READ "${ASCSIM_PROJECT}/CMakePresets.json" _presets)
  string(JSON _variables ERROR_VARIABLE _absent GET "${_presets}" configurePresets 0 cacheVariables)
  string(JSON _left ERROR_VARIABLE _absent LENGTH "${_variables}")
  while(_left GREATER 0)
    math(EXPR _left "${_left} - 1")
    string(JSON _name MEMBER "${_variables}" ${_left})
    string(JSON _value ERROR_VARIABLE _is_plain GET "${_variables}" "${_name}" value)
    if(_is_plain)
      string(JSON _value GET "${_variables}" "${_name}")
    endif()
    string(REPLACE "\${sourceDir}" "${ASCSIM_PROJECT}" _value "${_value}")
    set("${_name}" "${_value}" CACHE STRING "" FORCE)
  endwhile()
endif()

# No language is enabled, so no compiler is looked for, which would take most of the time.
macro(project name)
  set(PROJECT_NAME ${name})
  set(PROJECT_SOURCE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
  set(PROJECT_BINARY_DIR "${CMAKE_CURRENT_BINARY_DIR}")
endmacro()
function(enable_language)
endfunction()

# msopgen copies the toolkit's own modules into the project's cmake folder. They need the toolkit.
macro(include file)
  if(NOT "${file}" MATCHES "^CPack$|(^|/)cmake/(config|func|intf)\\.cmake$")
    _include("${file}" ${ARGN})
  endif()
endmacro()

# Framework plugins, tests and examples are no part of the operator, and download what they need.
macro(add_subdirectory folder)
  if(NOT "${folder}" MATCHES "(^|/)(framework|tests?|testcases|examples|op_api|op_graph|op_kernel_aicpu)/?$")
    string(MD5 ascsim_binary_folder "${folder}")  # The project's own choice could lie anywhere.
    _add_subdirectory("${folder}" ${ascsim_binary_folder})
  endif()
endmacro()
set(FETCHCONTENT_FULLY_DISCONNECTED ON CACHE BOOL "")

# The project must see itself as the top, and CMake resets this variable in every folder.
macro(ascsim_hide_this_folder name access)
  if("${access}" STREQUAL "READ_ACCESS")
    set(CMAKE_SOURCE_DIR "${ASCSIM_PROJECT}")
  endif()
endmacro()
variable_watch(CMAKE_SOURCE_DIR ascsim_hide_this_folder)
set(PROJECT_SOURCE_DIR "${ASCSIM_PROJECT}")
_add_subdirectory("${ASCSIM_START}" project)

get_property(host_targets GLOBAL PROPERTY ASCSIM_HOST_TARGETS)
foreach(target IN LISTS host_targets ITEMS cust_optiling)
  if(TARGET ${target})
    ascsim_record_host_target(${target})
  endif()
endforeach()
ascsim_record(end)

# Without a compiler no build system can be generated, and none is wanted.
message(FATAL_ERROR "The project has been read.")
