target_sources(ascsim_objects PRIVATE
  activation/gelu.cpp activation/sigmoid.cpp
  common/frame.cpp
  math/erf.cpp math/erfc.cpp math/tanh.cpp math/xor.cpp)
