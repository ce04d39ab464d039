target_sources(ascsim_objects PRIVATE
  device.cpp environment_session.cpp journal.cpp launch.cpp session.cpp)
