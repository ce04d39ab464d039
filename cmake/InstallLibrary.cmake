# Installs libogive for find_package(ogive) and pkg-config. The installed tree can be moved.
include(CMakePackageConfigHelpers)

install(TARGETS ogive EXPORT ogive)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ogive TYPE INCLUDE)

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/ogive)
install(EXPORT ogive FILE ogiveConfig.cmake NAMESPACE ogive:: DESTINATION ${config_dir})
write_basic_package_version_file(ogiveConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ogiveConfigVersion.cmake DESTINATION ${config_dir})

file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${CMAKE_CURRENT_LIST_DIR}/ogive.pc.in ogive.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ogive.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
