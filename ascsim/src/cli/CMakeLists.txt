if(NOT EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/../device/CMakeLists.txt)
  return()
endif()
find_package(CLI11 REQUIRED)

add_executable(ascsim_cli compile_command.cpp launcher.cpp main.cpp)
set_target_properties(ascsim_cli PROPERTIES OUTPUT_NAME ascsim)
target_compile_definitions(ascsim_cli PRIVATE ASCSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(ascsim_cli PRIVATE ascsim_toolchain CLI11::CLI11 nlohmann_json::nlohmann_json)
# Argument parsing needs no speed, and CLI11 takes three times as long to compile with it.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
# The program is of no use without the library that it links users' programs to.
add_dependencies(ascsim_cli ascsim)
install(TARGETS ascsim_cli COMPONENT ascsim)
