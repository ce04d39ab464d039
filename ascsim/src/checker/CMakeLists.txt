target_sources(ascsim_objects PRIVATE
  byte_ranges.cpp checker.cpp core_conflicts.cpp footprint.cpp garbage_outputs.cpp
  garbage_tracker.cpp pipe_runner.cpp race_detector.cpp read_back_checker.cpp reporter.cpp
  unwritten_outputs.cpp)
