target_sources(ascsim_objects PRIVATE
  built_in.cpp elements.cpp executor.cpp launch.cpp objects.cpp operators.cpp plan.cpp
  utilities.cpp)
