add_library(ascsim_package STATIC generated_api.cpp package.cpp written_api.cpp)
target_link_libraries(ascsim_package PUBLIC ascsim_toolchain)
