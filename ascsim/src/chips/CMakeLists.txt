target_sources(ascsim_objects PRIVATE chip.cpp dav_2201.cpp dav_3510.cpp)

# Each architecture's tables have the same names.
set_source_files_properties(dav_2201.cpp dav_3510.cpp TARGET_DIRECTORY ascsim_objects
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
