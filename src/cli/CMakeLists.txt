find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(ogive_cli
  arguments.cpp device_commands.cpp export_command.cpp file_commands.cpp judge_command.cpp
  judge_page.cpp kernel_job.cpp log_command.cpp main.cpp output.cpp progress_bar.cpp sweep_command.cpp
  tune_command.cpp verdict_output.cpp)
set_target_properties(ogive_cli PROPERTIES OUTPUT_NAME ogive)
target_link_libraries(ogive_cli PRIVATE ogive_export ogive_contest CLI11::CLI11 fmt::fmt
                                        nlohmann_json::nlohmann_json)
# Nothing here is hot, and optimising the parser and JSON templates would double the build time.
target_compile_options(ogive_cli PRIVATE -O0)
# A log may have half a million rows.
set_source_files_properties(log_command.cpp PROPERTIES COMPILE_OPTIONS -O1)
# The linker keeps its first copy of a template, and the log's parser needs the optimised ones.
target_link_options(ogive_cli PRIVATE
                    "LINKER:--whole-archive,$<TARGET_FILE:ascsim_judge>,--no-whole-archive")
install(TARGETS ogive_cli)
