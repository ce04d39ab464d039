target_sources(ascsim_objects PRIVATE
  attributes.cpp bound_call.cpp data_types.cpp description.cpp kernel_side.cpp key_template.cpp
  op_common.cpp operator.cpp platform_info.cpp project.cpp tiling_class.cpp)
