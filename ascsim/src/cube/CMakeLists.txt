target_sources(ascsim_objects PRIVATE fractals.cpp operands.cpp product.cpp results.cpp)
