target_sources(ascsim_objects PRIVATE
  data_types.cpp device.cpp memory.cpp platform.cpp status.cpp stream.cpp)
