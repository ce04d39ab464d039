target_sources(ascsim_objects PRIVATE
  arithmetic.cpp conversion.cpp lanes.cpp masks.cpp memory.cpp memory_log.cpp reductions.cpp
  vector_unit.cpp)
