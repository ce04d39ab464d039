target_sources(ascsim_objects PRIVATE
  call_stacks.cpp device.cpp environment_session.cpp host_faults.cpp journal.cpp launch.cpp pinned_memory.cpp
  launch_interceptor.cpp session.cpp stray_pointers.cpp)
# Not for a program that embeds the model.
target_sources(ascsim PRIVATE file_calls.cpp)
