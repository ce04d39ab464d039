string(REGEX MATCHALL "-fsanitize=[^ ]+" sanitizer_flags "${CMAKE_CXX_FLAGS}")
list(TRANSFORM sanitizer_flags REPLACE "(.+)" "\"\\1\"")
list(JOIN sanitizer_flags "," sanitizer_flags)

add_library(ascsim_toolchain STATIC
  compile_options.cpp compiler.cpp diagnostics.cpp installation.cpp kernel_scan.cpp
  launch_stubs.cpp missing_api.cpp op_builder.cpp op_glue.cpp op_sources.cpp project_layout.cpp
  rewriter.cpp safe_outputs.cpp tokens.cpp vector_code.cpp)
target_include_directories(ascsim_toolchain PUBLIC ..)
target_link_libraries(ascsim_toolchain PUBLIC ascsim_static ascsim_wire fmt::fmt PRIVATE ${CMAKE_DL_LIBS})
set_source_files_properties(installation.cpp PROPERTIES COMPILE_DEFINITIONS
  "ASCSIM_INSTALL_LIBDIR=\"${CMAKE_INSTALL_LIBDIR}\";ASCSIM_BUILD_COMPILER=\"${CMAKE_CXX_COMPILER}\"")
set_source_files_properties(compiler.cpp PROPERTIES COMPILE_DEFINITIONS
  "ASCSIM_SANITIZER_FLAGS=${sanitizer_flags}")

foreach(file CMakeLists.txt Toolkit.cmake)
  configure_file(../../cmake/project_reader/${file} ${built_home}/project_reader/${file} COPYONLY)
endforeach()
install(DIRECTORY ${built_home}/project_reader DESTINATION ${installed_home} COMPONENT ascsim)
