target_sources(ascsim_objects PRIVATE
  block_scheduler.cpp core.cpp crash_guard.cpp global_memory.cpp guarded_memory.cpp
  process_lock.cpp signals.cpp)
