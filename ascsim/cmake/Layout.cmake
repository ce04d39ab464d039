# Puts ascsim's data files in the same places in the build tree and in an installation. lib/ascsim
# is laid out like the vendor's toolkit, so it can stand in for ASCEND_HOME_PATH. The headers stay
# out of the prefix's include folder, where they would shadow a real toolkit's.
set(built_libraries ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
set(built_home ${built_libraries}/ascsim)
set(installed_home ${CMAKE_INSTALL_LIBDIR}/ascsim)

file(MAKE_DIRECTORY ${built_home})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include ${built_home}/include SYMBOLIC)
install(DIRECTORY include DESTINATION ${installed_home} COMPONENT ascsim)

configure_file(gdb/ascsim_gdb.py ${built_home} COPYONLY)
install(FILES gdb/ascsim_gdb.py DESTINATION ${installed_home} COMPONENT ascsim)

# Projects link the vendor's libraries by name. libascsim holds all of them, so these are empty.
foreach(name acl_rt ascend_dump ascendalog ascendc_acl_stub ascendc_runtime ascendcl c_sec error_manager exe_graph
             ge_common_base graph graph_base mmpa nnopbase platform profapi register runtime
             tiling_api unified_dlog)
  file(CONFIGURE OUTPUT ${built_home}/lib64/lib${name}.a CONTENT "!<arch>\n")
endforeach()

# A program that another compiler builds names one of these as a file, and needs the model itself.
foreach(name acl_rt ascendcl nnopbase opapi)
  file(CONFIGURE OUTPUT ${built_home}/lib64/lib${name}.so CONTENT "INPUT(../../libascsim.so)\n")
endforeach()

# The CMake packages of the vendor's toolkit, where projects look for them.
file(RELATIVE_PATH lib_to_bin ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_BINDIR})
configure_file(cmake/package/ASC/ASCConfig.cmake.in ${built_libraries}/cmake/ASC/ASCConfig.cmake @ONLY)
foreach(file ASC/CMakeASCInformation.cmake ASC/CMakeDetermineASCCompiler.cmake
             ASC/CMakeTestASCCompiler.cmake ASC/FinishPackage.cmake ASC/KernelLibrary.cmake
             ASC/OperatorProject.cmake tikicpulib/tikicpulibConfig.cmake)
  configure_file(cmake/package/${file} ${built_libraries}/cmake/${file} COPYONLY)
endforeach()
configure_file(cmake/package/ascendc.cmake
               ${built_home}/compiler/tikcpp/ascendc_kernel_cmake/ascendc.cmake COPYONLY)

# What a template's scripts source and call.
configure_file(cmake/package/set_env.sh.in ${built_home}/set_env.sh @ONLY)
configure_file(cmake/package/setenv.bash ${built_home}/bin/setenv.bash COPYONLY)
configure_file(cmake/package/bisheng.in ${built_home}/bin/bisheng @ONLY)
configure_file(cmake/package/msopprof.in ${built_home}/bin/msopprof @ONLY)
install(FILES ${built_home}/set_env.sh DESTINATION ${installed_home} COMPONENT ascsim)
install(DIRECTORY ${built_home}/bin DESTINATION ${installed_home} USE_SOURCE_PERMISSIONS
        COMPONENT ascsim)

install(DIRECTORY ${built_libraries}/cmake/ASC ${built_libraries}/cmake/tikicpulib
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake COMPONENT ascsim)
install(DIRECTORY ${built_home}/lib64 ${built_home}/compiler DESTINATION ${installed_home}
        COMPONENT ascsim)
