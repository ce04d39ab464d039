add_executable(ascsim_server loaded_operator.cpp main.cpp)
set_target_properties(ascsim_server PROPERTIES OUTPUT_NAME ascsim-server)
target_link_libraries(ascsim_server PRIVATE ascsim_judge ascsim_toolchain nlohmann_json::nlohmann_json)
# Messages are short, and the JSON templates are slow to optimise.
target_compile_options(ascsim_server PRIVATE -O0)
install(TARGETS ascsim_server COMPONENT ascsim)
