target_sources(ascsim_objects PRIVATE
  cache_state.cpp finding.cpp)
