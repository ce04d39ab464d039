# The program and the sources that wrap a user's kernel live in lib/ogive, built or installed.
set(built_folder ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ogive)
set(wrappers after_kernel.asc before_kernel.h entry.h)
foreach(wrapper IN LISTS wrappers)
  configure_file(${wrapper} ${built_folder}/${wrapper} COPYONLY)
endforeach()

add_executable(ogive_kernel_host main.cpp user_code.cpp ../protocol.cpp)
target_link_libraries(ogive_kernel_host PRIVATE ascsim ogive_core ${CMAKE_DL_LIBS})
set_target_properties(ogive_kernel_host PROPERTIES
  OUTPUT_NAME kernel-host RUNTIME_OUTPUT_DIRECTORY ${built_folder} INSTALL_RPATH "$ORIGIN/..")

install(TARGETS ogive_kernel_host DESTINATION ${CMAKE_INSTALL_LIBDIR}/ogive)
install(FILES ${wrappers} DESTINATION ${CMAKE_INSTALL_LIBDIR}/ogive)
