add_library(ogive_ascend_selection STATIC selection.cpp)
target_link_libraries(ogive_ascend_selection PUBLIC ogive_core)

# The `ascend` device is built where the vendor's toolkit has been set up with its set_env.sh.
option(OGIVE_WITH_CANN "Build the ascend device if CANN is found" ON)
set(OGIVE_ASCEND_ARCH 2201 CACHE STRING "The card's architecture: 2201 (910B) or 3510 (950)")
if(NOT OGIVE_ASCEND_ARCH MATCHES "^(2201|3510)$")
  message(FATAL_ERROR "OGIVE_ASCEND_ARCH is '${OGIVE_ASCEND_ARCH}'; it must be 2201 or 3510")
endif()
if(NOT OGIVE_WITH_CANN OR NOT DEFINED ENV{ASCEND_HOME_PATH})
  return()
endif()
set(cann $ENV{ASCEND_HOME_PATH})
find_program(OGIVE_BISHENG bisheng HINTS ${cann}/bin ${cann}/${CMAKE_SYSTEM_PROCESSOR}-linux/ccec_compiler/bin)
find_path(OGIVE_ACL_INCLUDE_DIR acl/acl.h HINTS ${cann}/include)
find_library(OGIVE_ACL_LIBRARY ascendcl HINTS ${cann}/lib64)
if(NOT OGIVE_BISHENG OR NOT OGIVE_ACL_INCLUDE_DIR OR NOT OGIVE_ACL_LIBRARY)
  message(WARNING "No ascend device: ${cann} lacks bisheng, acl/acl.h or libascendcl")
  return()
endif()

# The vendor's compiler links the kernels too, since it alone knows which libraries they need.
# CANN 8.5 names the language even for a file that ends in .asc, so this does too.
set(kernels ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libogive_ascend.so)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS *.h)
add_custom_command(
  OUTPUT ${kernels}
  COMMAND ${OGIVE_BISHENG} -shared -fPIC -O3 -std=c++17 --npu-arch=dav-${OGIVE_ASCEND_ARCH}
          -DOGIVE_ASCEND_ARCH=${OGIVE_ASCEND_ARCH} -I${PROJECT_SOURCE_DIR}/src
          -I${OGIVE_ACL_INCLUDE_DIR} -Wl,-soname,libogive_ascend.so -o ${kernels}
          -x asc ${CMAKE_CURRENT_SOURCE_DIR}/kernels.asc
  DEPENDS kernels.asc ${headers}
  COMMENT "Building the Ascend kernels for dav-${OGIVE_ASCEND_ARCH}"
  VERBATIM)
add_custom_target(ogive_ascend_kernels DEPENDS ${kernels})
install(PROGRAMS ${kernels} DESTINATION ${CMAKE_INSTALL_LIBDIR})

add_library(ogive_acl INTERFACE)
target_include_directories(ogive_acl SYSTEM INTERFACE ${OGIVE_ACL_INCLUDE_DIR})
target_link_libraries(ogive_acl INTERFACE ${OGIVE_ACL_LIBRARY})

add_library(ogive_card OBJECT card.cpp runtime.cpp)
target_link_libraries(ogive_card PRIVATE ogive_ascend_selection ogive_acl)
add_dependencies(ogive_card ogive_ascend_kernels)
target_link_libraries(ogive PRIVATE ogive_card ogive_ascend_selection ${kernels} ogive_acl)
target_compile_definitions(ogive PRIVATE OGIVE_WITH_ASCEND)
