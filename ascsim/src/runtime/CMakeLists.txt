target_sources(ascsim_objects PRIVATE
  environment_session.cpp launch.cpp session.cpp)
