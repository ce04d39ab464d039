add_library(ogive_core STATIC call.cpp layout.cpp names.cpp overlap.cpp)
target_include_directories(ogive_core PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
# A switch that lacks a curve or a form must not compile, in any back end.
target_compile_options(ogive_core PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-Werror=switch>)
# Merging neighbouring fields into vector moves stalls on the scalar stores just before, which
# triples the cost of validating a call.
target_compile_options(ogive_core PRIVATE -fno-tree-slp-vectorize)
