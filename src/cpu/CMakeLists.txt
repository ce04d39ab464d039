find_package(hwy 1.0.3 CONFIG REQUIRED)
find_package(Threads REQUIRED)

add_library(ogive_cpu OBJECT backend.cpp bias_gradient.cpp blas.cpp libm_kernels.cpp linear.cpp
                             parallel.cpp plan.cpp simd_kernels.cpp tables.cpp walk.cpp)
target_link_libraries(ogive_cpu PRIVATE ogive_core hwy::hwy)
target_compile_options(ogive_cpu PRIVATE -fno-tree-slp-vectorize)  # As for ogive_core.
# GCC would otherwise regroup the interleaved chains of pack-inl.h one vector after another.
set_source_files_properties(simd_kernels.cpp PROPERTIES
                            COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-tree-ter>)

target_link_libraries(ogive PRIVATE ogive_cpu hwy::hwy Threads::Threads ${CMAKE_DL_LIBS})
# Pool threads sleep inside this library, so dlclose must not unmap it.
target_link_options(ogive PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-z,nodelete>)
