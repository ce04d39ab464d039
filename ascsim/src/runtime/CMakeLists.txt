target_sources(ascsim_objects PRIVATE
  device.cpp environment_session.cpp launch.cpp session.cpp)
