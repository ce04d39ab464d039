target_sources(ascsim_objects PRIVATE
  arithmetic.cpp conversion.cpp copy.cpp cross_core.cpp debug.cpp elementwise.cpp gather.cpp
  memory_rules.cpp pipe.cpp reduce.cpp reorder.cpp select.cpp
  sync.cpp system.cpp tensor.cpp type_rules.cpp vector_call.cpp)
# Neither changes a result; without them the compiler cannot vectorise selects and square roots.
set_source_files_properties(arithmetic.cpp conversion.cpp TARGET_DIRECTORY ascsim_objects
  PROPERTIES COMPILE_OPTIONS "-fno-trapping-math;-fno-math-errno")
