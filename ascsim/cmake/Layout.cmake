# Puts ascsim's data files in the same places in the build tree and in an installation. lib/ascsim
# is laid out like the vendor's toolkit, so it can stand in for ASCEND_HOME_PATH. The headers stay
# out of the prefix's include folder, where they would shadow a real toolkit's.
set(built_libraries ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
set(built_home ${built_libraries}/ascsim)
set(installed_home ${CMAKE_INSTALL_LIBDIR}/ascsim)

file(MAKE_DIRECTORY ${built_home})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include ${built_home}/include SYMBOLIC)
install(DIRECTORY include DESTINATION ${installed_home} COMPONENT ascsim)

configure_file(src/toolchain/vendor_names.txt ${built_home}/vendor_names.txt COPYONLY)
install(FILES src/toolchain/vendor_names.txt DESTINATION ${installed_home} COMPONENT ascsim)

# Projects link the vendor's libraries by name. libascsim holds all of them, so these are empty.
foreach(name acl_rt ascend_dump ascendalog ascendc_runtime ascendcl c_sec error_manager exe_graph
             ge_common_base graph graph_base mmpa nnopbase platform profapi register runtime
             tiling_api unified_dlog)
  file(CONFIGURE OUTPUT ${built_home}/lib64/lib${name}.a CONTENT "!<arch>\n")
endforeach()
install(DIRECTORY ${built_home}/lib64 DESTINATION ${installed_home} COMPONENT ascsim)
