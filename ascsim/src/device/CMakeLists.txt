target_sources(ascsim_objects PRIVATE
  block_scheduler.cpp containment.cpp core.cpp environment_session.cpp finding.cpp
  global_memory.cpp guarded_memory.cpp launch.cpp session.cpp signals.cpp)
