# Its users see ascsim/judge.h, and none of the headers under src/.
add_library(ascsim_judge STATIC
  build.cpp case_runner.cpp cases.cpp comparison.cpp judge.cpp snapshot.cpp sources.cpp
  trial_log.cpp tune.cpp)
target_link_libraries(ascsim_judge PUBLIC ascsim_static
                                   PRIVATE ascsim_toolchain nlohmann_json::nlohmann_json)
add_dependencies(ascsim_judge ascsim ascsim_worker)
