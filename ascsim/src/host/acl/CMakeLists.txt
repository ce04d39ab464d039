target_sources(ascsim_objects PRIVATE
  copy.cpp data_types.cpp descriptions.cpp device.cpp event.cpp memory.cpp
  platform.cpp status.cpp stream.cpp)
