target_sources(ascsim_objects PRIVATE chip.cpp dav_2201.cpp dav_3510.cpp)
