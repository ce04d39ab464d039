# The toolkit's functions for an operator project. `ascsim package` does the whole build, and reads
# the sources and flags from the project's CMake files by itself. So these only start it, make the
# targets that a project goes on to name, and leave the results where its scripts look.

set(ASCEND_AUTOGEN_PATH "${CMAKE_BINARY_DIR}/autogen")
set_property(GLOBAL PROPERTY ASCSIM_PACKAGE_SCRIPT "${CMAKE_CURRENT_LIST_DIR}/FinishPackage.cmake")

# A target that takes any settings, and is never built.
function(ascsim_placeholder target)
  set(source "${CMAKE_BINARY_DIR}/CMakeFiles/ascsim_placeholder.cpp")
  if(NOT EXISTS "${source}")
    file(WRITE "${source}" "")
  endif()
  add_library(${target} OBJECT EXCLUDE_FROM_ALL "${source}")
endfunction()

function(npu_op_package name)
  cmake_parse_arguments(ARG "" "TYPE;INSTALL_PATH" "" ${ARGN})
  if(NOT ASCEND_COMPUTE_UNIT)
    set(ASCEND_COMPUTE_UNIT ascend910b)
  endif()
  list(GET ASCEND_COMPUTE_UNIT 0 unit)
  set(flags --chip 910b)
  if(unit MATCHES "^ascend(950|910_95)")
    set(flags --chip 950)
  elseif(NOT unit MATCHES "^ascend910")
    set(flags "")
  endif()
  if(ASCSIM_CANN)
    list(APPEND flags --cann ${ASCSIM_CANN})
  endif()

  set(root "${CMAKE_CURRENT_SOURCE_DIR}")
  set(installer "${CMAKE_BINARY_DIR}/custom_opp_ascsim_${CMAKE_HOST_SYSTEM_PROCESSOR}.run")
  get_property(script GLOBAL PROPERTY ASCSIM_PACKAGE_SCRIPT)
  # A header may lie anywhere, so any source of the project's counts.
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${root}/op_*/*" "${root}/common/*" "${root}/include/*")
  add_custom_command(OUTPUT "${installer}"
    COMMAND "${CMAKE_COMMAND}" -E remove -f "${installer}"
    COMMAND "${ASCSIM_PROGRAM}" package "${root}" ${flags}
            -o "${CMAKE_BINARY_DIR}/packages/vendors/${name}"
    COMMAND "${CMAKE_COMMAND}" "-DNAME=${name}" "-DUNIT=${unit}" "-DINSTALLER=${installer}"
            -P "${script}"
    DEPENDS ${sources} "${root}/CMakeLists.txt" "${ASCSIM_PROGRAM}"
    WORKING_DIRECTORY "${CMAKE_BINARY_DIR}"
    COMMENT "Building the package ${name} for ascsim"
    VERBATIM)
  add_custom_target(binary ALL DEPENDS "${installer}")
  add_custom_target(package)
  add_dependencies(package binary)
  ascsim_placeholder(${name})
  if(NOT ARG_INSTALL_PATH)
    set(ARG_INSTALL_PATH "${CMAKE_BINARY_DIR}")
  endif()
  install(FILES "${installer}" DESTINATION "${ARG_INSTALL_PATH}"
          PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE)
endfunction()

function(npu_op_code_gen)
  file(MAKE_DIRECTORY "${ASCEND_AUTOGEN_PATH}")
endfunction()

foreach(name npu_op_library npu_op_kernel_library npu_op_device_tiling_library)
  function(${name} target)
    ascsim_placeholder(${target})
  endfunction()
endforeach()

foreach(name npu_op_kernel_sources npu_op_kernel_options npu_op_package_add)
  function(${name})
  endfunction()
endforeach()
