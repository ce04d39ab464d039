target_sources(ascsim_objects PRIVATE
  arithmetic.cpp conversion.cpp operations.cpp)

# Neither changes a result; without them the compiler cannot vectorise selects and square roots.
set_source_files_properties(arithmetic.cpp conversion.cpp operations.cpp TARGET_DIRECTORY ascsim_objects
  PROPERTIES COMPILE_OPTIONS "-fno-trapping-math;-fno-math-errno")
