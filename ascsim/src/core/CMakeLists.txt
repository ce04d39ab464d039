target_sources(ascsim_objects PRIVATE
  block_scheduler.cpp core.cpp crash_guard.cpp global_memory.cpp guarded_memory.cpp
  held_pipes.cpp narrowings.cpp poller.cpp process_lock.cpp signals.cpp state_watch.cpp)
