target_sources(ascsim_objects PRIVATE
  core_replay.cpp
  memory_system.cpp
  recorder.cpp
  register_loop.cpp
  register_unit.cpp
  replay.cpp
  step_table.cpp
  tensor_unit.cpp
  timeline.cpp
  timing.cpp)
