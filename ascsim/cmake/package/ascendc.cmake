# Older projects include this file from the toolkit's folder, after their project() call.
include("${CMAKE_CURRENT_LIST_DIR}/../../../../cmake/ASC/ASCConfig.cmake")
enable_language(ASC)

# They link their programs to this, for the toolkit's headers and libraries.
if(NOT TARGET host_intf_pub)
  add_library(host_intf_pub INTERFACE)
endif()
