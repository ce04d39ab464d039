target_sources(ascsim_objects PRIVATE
  attributes.cpp data_types.cpp description.cpp kernel_side.cpp key_template.cpp operator.cpp
  project.cpp tiling_class.cpp)
