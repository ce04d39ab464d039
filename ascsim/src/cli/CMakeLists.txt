find_package(CLI11 REQUIRED)

add_library(ascsim_op_request OBJECT op_request.cpp)
target_include_directories(ascsim_op_request PUBLIC .. ../../include)
target_link_libraries(ascsim_op_request PUBLIC tensorio fmt::fmt)

add_executable(ascsim_op_worker op_worker.cpp)
target_link_libraries(ascsim_op_worker PRIVATE ascsim ascsim_op_request)
set_target_properties(ascsim_op_worker PROPERTIES
  OUTPUT_NAME op-worker
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ascsim
  INSTALL_RPATH "$ORIGIN/..")
install(TARGETS ascsim_op_worker DESTINATION ${CMAKE_INSTALL_LIBDIR}/ascsim COMPONENT ascsim)

add_executable(ascsim_cli compile_command.cpp launcher.cpp main.cpp op_command.cpp)
set_target_properties(ascsim_cli PROPERTIES OUTPUT_NAME ascsim)
target_compile_definitions(ascsim_cli PRIVATE ASCSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(ascsim_cli PRIVATE ascsim_op_request ascsim_toolchain CLI11::CLI11 nlohmann_json::nlohmann_json)
# Argument parsing needs no speed, and CLI11 takes three times as long to compile with it.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
# The program is of no use without the library that it links users' programs to.
add_dependencies(ascsim_cli ascsim ascsim_op_worker)
install(TARGETS ascsim_cli COMPONENT ascsim)
