target_sources(ascsim_objects PRIVATE
  host_site.cpp launch_footprint.cpp stream_order.cpp unwritten_memory.cpp)
