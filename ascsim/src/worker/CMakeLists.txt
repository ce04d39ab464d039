# Both ends of the conversation with the worker.
add_library(ascsim_wire STATIC channel.cpp messages.cpp tensor_types.cpp worker.cpp)
target_include_directories(ascsim_wire PUBLIC ../../include)
target_link_libraries(ascsim_wire PUBLIC ascsim_system PRIVATE nlohmann_json::nlohmann_json)
# Messages are short, and the JSON templates are slow to optimise.
set_source_files_properties(messages.cpp PROPERTIES COMPILE_OPTIONS -Og)

add_executable(ascsim_worker main.cpp scan.cpp serve.cpp user_code.cpp)
target_link_libraries(ascsim_worker PRIVATE ascsim_wire ascsim ${CMAKE_DL_LIBS})
set_target_properties(ascsim_worker PROPERTIES
  OUTPUT_NAME worker RUNTIME_OUTPUT_DIRECTORY ${built_home} INSTALL_RPATH "$ORIGIN/..")
install(TARGETS ascsim_worker DESTINATION ${installed_home} COMPONENT ascsim)

foreach(wrapper after_kernel.asc before_kernel.h editor.h entry.h)
  configure_file(direct/${wrapper} ${built_home}/direct/${wrapper} COPYONLY)
endforeach()
install(DIRECTORY direct DESTINATION ${installed_home} COMPONENT ascsim)
