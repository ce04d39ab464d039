add_library(ogive_ascend_selection STATIC selection.cpp)
target_link_libraries(ogive_ascend_selection PUBLIC ogive_core)

# The `ascend` device is built where the vendor's toolkit has been set up with its set_env.sh.
option(OGIVE_WITH_CANN "Build the ascend device if CANN is found" ON)
set(OGIVE_ASCEND_ARCH 2201 CACHE STRING "The card's architecture: 2201 (910B) or 3510 (950)")
if(NOT OGIVE_ASCEND_ARCH MATCHES "^(2201|3510)$")
  message(FATAL_ERROR "OGIVE_ASCEND_ARCH is '${OGIVE_ASCEND_ARCH}'; it must be 2201 or 3510")
endif()
