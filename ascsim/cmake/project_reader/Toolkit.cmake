# The variables and functions that the vendor's toolkit gives to an operator project.

function(ascsim_record)
  string(REPLACE ";" "\t" line "${ARGV}")
  _file(APPEND "${ASCSIM_RECORD}" "${line}\n")
endfunction()

# find_package(ASC) finds an empty package, since this file has done its work.
set(ASC_DIR "${CMAKE_BINARY_DIR}/ASC" CACHE PATH "")
file(WRITE "${ASC_DIR}/ASCConfig.cmake" "")

set(ASCEND_AUTOGEN_PATH "${CMAKE_BINARY_DIR}/autogen")
file(MAKE_DIRECTORY "${ASCEND_AUTOGEN_PATH}")
set(ASCEND_CANN_PACKAGE_PATH "${CMAKE_BINARY_DIR}/toolkit" CACHE PATH "")
set(ENV{ASCEND_HOME_PATH} "${ASCEND_CANN_PACKAGE_PATH}")
set(ASCEND_COMPUTE_UNIT ascend910b CACHE STRING "")
set(ASCEND_PYTHON_EXECUTABLE python3 CACHE STRING "")
set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
set(vendor_name customize CACHE STRING "")
foreach(switch ENABLE_SOURCE_PACKAGE ENABLE_BINARY_PACKAGE)
  set(${switch} TRUE CACHE BOOL "")
endforeach()
foreach(switch ENABLE_TEST ENABLE_CROSS_COMPILE ASCEND_PACK_SHARED_LIBRARY)
  set(${switch} FALSE CACHE BOOL "")
endforeach()
add_library(intf_pub INTERFACE)

# The host side

function(ascsim_record_host_sources folder)
  foreach(source IN LISTS ARGN)
    get_filename_component(source "${source}" ABSOLUTE BASE_DIR "${folder}")
    ascsim_record(host "${source}")
  endforeach()
endfunction()

function(ascsim_record_host_target target)
  get_property(folder TARGET ${target} PROPERTY SOURCE_DIR)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  get_property(shared_macros DIRECTORY "${folder}" PROPERTY COMPILE_DEFINITIONS)
  get_property(macros TARGET ${target} PROPERTY COMPILE_DEFINITIONS)
  get_property(folders TARGET ${target} PROPERTY INCLUDE_DIRECTORIES)
  get_property(options TARGET ${target} PROPERTY COMPILE_OPTIONS)
  list(PREPEND macros ${shared_macros})
  list(TRANSFORM macros PREPEND -D)
  list(TRANSFORM folders PREPEND -I)
  ascsim_record_host_sources("${folder}" ${sources})
  ascsim_record(host-flags ${macros} ${folders} ${options})
endfunction()

function(npu_op_code_gen)
  cmake_parse_arguments(ARG "" "OUT_DIR;PROJECT_NAME;ACCESS_PREFIX;ENABLE_SOURCE;JOBS;PACKAGE;JOIN_OP_DEF"
                        "SRC;COMPILE_OPTIONS;LINK_OPTIONS;OPTIONS" ${ARGN})
  ascsim_record_host_sources("${CMAKE_CURRENT_SOURCE_DIR}" ${ARG_SRC})
  ascsim_record(host-flags ${ARG_COMPILE_OPTIONS})
endfunction()

function(opbuild)
  cmake_parse_arguments(ARG "" "OUT_DIR;PROJECT_NAME;ACCESS_PREFIX;ENABLE_SOURCE" "OPS_SRC" ${ARGN})
  ascsim_record_host_sources("${CMAKE_CURRENT_SOURCE_DIR}" ${ARG_OPS_SRC})
endfunction()

function(npu_op_library target kind)
  add_library(${target} OBJECT ${ARGN})
  if(kind STREQUAL "TILING")
    set_property(GLOBAL APPEND PROPERTY ASCSIM_HOST_TARGETS ${target})
  elseif(kind STREQUAL "GRAPH")
    ascsim_record_host_sources("${CMAKE_CURRENT_SOURCE_DIR}" ${ARGN})
  endif()
endfunction()

# The kernels. A field is never empty: ALL stands for any operator or any chip.

function(npu_op_kernel_library target)
  cmake_parse_arguments(ARG "" "SRC_BASE;TILING_LIBRARY" "" ${ARGN})
  get_filename_component(base "${ARG_SRC_BASE}" ABSOLUTE)
  ascsim_record(base "${base}")
endfunction()

function(npu_op_kernel_sources target)
  cmake_parse_arguments(ARG "" "KERNEL_FILE;KERNEL_DIR;OP_TYPE" "COMPUTE_UNIT" ${ARGN})
  if(NOT DEFINED ARG_OP_TYPE OR NOT DEFINED ARG_KERNEL_FILE)
    return()  # It only adds a folder to those that are copied.
  endif()
  if(NOT ARG_COMPUTE_UNIT)
    set(ARG_COMPUTE_UNIT ALL)
  endif()
  foreach(unit IN LISTS ARG_COMPUTE_UNIT)
    ascsim_record(kernel ${ARG_OP_TYPE} ${unit} "./${ARG_KERNEL_DIR}/${ARG_KERNEL_FILE}")
  endforeach()
endfunction()

# The operator comes first in msopgen's projects, and after OP_NAME in the vendor's own.
function(add_ops_compile_options)
  cmake_parse_arguments(ARG "" "OP_NAME" "COMPUTE_UNIT;OPTIONS" ${ARGN})
  if(NOT DEFINED ARG_OP_NAME)
    set(ARG_OP_NAME ${ARGV0})
  endif()
  if(NOT ARG_COMPUTE_UNIT)
    set(ARG_COMPUTE_UNIT ALL)
  endif()
  foreach(unit IN LISTS ARG_COMPUTE_UNIT)
    ascsim_record(kernel-flags ${ARG_OP_NAME} ${unit} ${ARG_OPTIONS})
  endforeach()
endfunction()

function(npu_op_kernel_options target)
  add_ops_compile_options(${ARGN})
endfunction()

# These only package what was built.

function(get_system_info result)
  set(${result} linux PARENT_SCOPE)
endfunction()

function(npu_op_package target)
  add_library(${target} OBJECT)
endfunction()

foreach(name add_bin_compile_target add_kernel_compile add_kernels_compile add_kernels_install
             add_npu_support_target add_ops_impl_target add_ops_info_target add_ops_replay_targets
             add_vendor_cmake install npu_op_device_tiling_library npu_op_package_add)
  function(${name})
  endfunction()
endforeach()
