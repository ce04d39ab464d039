string(REGEX MATCHALL "-fsanitize=[^ ]+" sanitizer_flags "${CMAKE_CXX_FLAGS}")
list(TRANSFORM sanitizer_flags REPLACE "(.+)" "\"\\1\"")
list(JOIN sanitizer_flags "," sanitizer_flags)

add_library(ascsim_toolchain STATIC
  check.cpp clang.cpp compile_options.cpp compiler.cpp diagnostics.cpp fallout.cpp
  installation.cpp
  launch_stubs.cpp missing_api.cpp op_builder.cpp op_glue.cpp op_repository.cpp
  op_sources.cpp project_layout.cpp
  rewriter.cpp safe_outputs.cpp source_scan.cpp tokens.cpp)
target_include_directories(ascsim_toolchain PUBLIC ..)
target_link_libraries(ascsim_toolchain PUBLIC ascsim_static ascsim_wire ascsim_vendor fmt::fmt
                      PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
add_dependencies(ascsim_toolchain ascsim_frontend)
set_source_files_properties(installation.cpp PROPERTIES COMPILE_DEFINITIONS
  "ASCSIM_INSTALL_LIBDIR=\"${CMAKE_INSTALL_LIBDIR}\";ASCSIM_CLANG=\"${ASCSIM_CLANG}\";ASCSIM_CLANG_VERSION=\"${ASCSIM_CLANG_VERSION}\"")
set_source_files_properties(clang.cpp PROPERTIES COMPILE_DEFINITIONS
  "ASCSIM_SANITIZER_FLAGS=${sanitizer_flags};ASCSIM_BUILD_COMPILER=\"${CMAKE_CXX_COMPILER}\"")

foreach(file CMakeLists.txt NoEffects.cmake Repository.cmake Toolkit.cmake)
  configure_file(../../cmake/project_reader/${file} ${built_home}/project_reader/${file} COPYONLY)
endforeach()
install(DIRECTORY ${built_home}/project_reader DESTINATION ${installed_home} COMPONENT ascsim)
