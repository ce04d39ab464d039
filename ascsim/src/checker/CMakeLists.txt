target_sources(ascsim_objects PRIVATE
  byte_ranges.cpp checker.cpp core_conflicts.cpp footprint.cpp pipe_runner.cpp race_detector.cpp
  reporter.cpp uninitialized_outputs.cpp uninitialized_tracker.cpp
  unwritten_outputs.cpp)
add_subdirectory(host)
