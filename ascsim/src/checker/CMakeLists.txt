target_sources(ascsim_objects PRIVATE checker.cpp)
