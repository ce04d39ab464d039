# Puts ogive-fit beside the other programs. It runs the Python sources in this checkout.
configure_file(${CMAKE_CURRENT_LIST_DIR}/ogive-fit.in ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/ogive-fit
               @ONLY USE_SOURCE_PERMISSIONS)
