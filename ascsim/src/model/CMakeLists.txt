target_sources(ascsim_objects PRIVATE
  finding.cpp)
