target_sources(ascsim_objects PRIVATE
  buffer_names.cpp cache_state.cpp finding.cpp)

target_sources(ascsim_objects PRIVATE debugger.cpp)
set_source_files_properties(debugger.cpp TARGET_DIRECTORY ascsim_objects
  PROPERTIES COMPILE_OPTIONS "-g;-O0")
