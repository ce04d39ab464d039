find_package(CLI11 REQUIRED)

add_executable(ascsim_cli
  check_command.cpp compile_command.cpp debug_command.cpp launcher.cpp main.cpp op_command.cpp op_request.cpp
  op_run.cpp package_command.cpp)
set_target_properties(ascsim_cli PROPERTIES OUTPUT_NAME ascsim)
target_compile_definitions(ascsim_cli PRIVATE ASCSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(ascsim_cli PRIVATE ascsim_package CLI11::CLI11 nlohmann_json::nlohmann_json)
# Nothing here is hot, and CLI11 and the JSON templates take three times as long to optimise.
target_compile_options(ascsim_cli PRIVATE -O0)
# The program is of no use without the library that it links users' programs to.
add_dependencies(ascsim_cli ascsim ascsim_worker)
install(TARGETS ascsim_cli COMPONENT ascsim)
