target_sources(ascsim_objects PRIVATE
  activation/gated.cpp activation/gelu.cpp activation/sigmoid.cpp activation/softmax.cpp
  activation/softmax_tilings.cpp
  common/elementwise_sizes.cpp common/frame.cpp common/routine.cpp common/values.cpp
  math/arithmetic.cpp math/erf.cpp math/erfc.cpp math/gamma.cpp math/logarithms.cpp math/logic.cpp
  math/powers.cpp math/tanh.cpp math/trigonometric.cpp math/xor.cpp
  matmul/delivery.cpp matmul/engine.cpp matmul/feeder.cpp matmul/object.cpp matmul/schedule.cpp
  matmul/tiling.cpp
  normalization/norm_tilings.cpp normalization/norms.cpp
  quantization/quantization.cpp
  reduce/reductions.cpp
  shape/fill.cpp shape/layouts.cpp shape/masking.cpp shape/tensor_list.cpp
  sort/pairs.cpp sort/ranking.cpp)
