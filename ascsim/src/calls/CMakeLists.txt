target_sources(ascsim_objects PRIVATE
  common/frontend_hooks.cpp
  common/memory_rules.cpp common/system.cpp common/tensor.cpp common/type_rules.cpp
  copy/copy.cpp copy/strided_copy.cpp
  cube/fractals.cpp cube/image.cpp cube/l1.cpp cube/operands.cpp cube/product.cpp
  cube/quantization.cpp cube/results.cpp cube/service.cpp
  debug/debug.cpp
  pointers/pointers.cpp
  queue/pipe.cpp
  reg/arithmetic.cpp reg/conversion.cpp reg/lanes.cpp reg/masks.cpp reg/memory.cpp
  reg/memory_log.cpp reg/reductions.cpp reg/vector_unit.cpp
  sync/cross_core.cpp sync/global_scalars.cpp sync/groups.cpp sync/sync.cpp
  vector/elementwise.cpp vector/gather.cpp vector/reduce.cpp vector/reorder.cpp vector/select.cpp
  vector/vector_call.cpp)
