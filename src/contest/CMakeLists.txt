add_library(ogive_contest STATIC inputs.cpp problem.cpp rival.cpp)
target_link_libraries(ogive_contest PUBLIC ogive_lab ascsim_judge)
add_dependencies(ogive_contest ascsim_cli)
