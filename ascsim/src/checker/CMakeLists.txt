target_sources(ascsim_objects PRIVATE
  access_history.cpp byte_ranges.cpp checker.cpp core_conflicts.cpp data_cache.cpp dropped_reads.cpp
  footprint.cpp global_flags.cpp pipe_clocks.cpp pipe_runner.cpp race_detector.cpp
  reporter.cpp uninitialized_outputs.cpp uninitialized_tracker.cpp
  unwritten_outputs.cpp)
add_subdirectory(host)
