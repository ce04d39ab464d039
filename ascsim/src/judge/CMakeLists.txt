# Its users see ascsim/judge.h, and none of the headers under src/.
add_library(ascsim_judge STATIC
  build.cpp build_cache.cpp case_runner.cpp case_text.cpp cases.cpp comparison.cpp
  compile_commands.cpp elements.cpp explain.cpp
  host_scan.cpp judge.cpp kept_sources.cpp shrink.cpp snapshot.cpp
  source_hints.cpp sources.cpp trial_log.cpp tune.cpp word_scan.cpp
  problem/folder.cpp problem/neighbours.cpp problem/reference.cpp problem/relations.cpp
  problem/stated_problem.cpp problem/statement.cpp problem/values.cpp)
target_link_libraries(ascsim_judge PUBLIC ascsim_static
                                   PRIVATE ascsim_toolchain nlohmann_json::nlohmann_json)
add_dependencies(ascsim_judge ascsim ascsim_worker)
# These handle a few kilobytes, and the JSON templates are slow to optimise.
set_source_files_properties(problem/statement.cpp problem/reference.cpp compile_commands.cpp
                            PROPERTIES COMPILE_OPTIONS -Og)

configure_file(problem/run_reference.py ${built_home}/run_reference.py COPYONLY)
install(FILES problem/run_reference.py DESTINATION ${installed_home} COMPONENT ascsim)
