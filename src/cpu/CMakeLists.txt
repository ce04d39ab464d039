find_package(hwy 1.0.3 CONFIG REQUIRED)
find_package(Threads REQUIRED)

add_library(ogive_cpu OBJECT backend.cpp bias_gradient.cpp blas.cpp blas_library.cpp fast_short.cpp
                             libm_kernels.cpp linear.cpp parallel.cpp plan.cpp simd_kernels.cpp
                             tables.cpp walk.cpp)
target_link_libraries(ogive_cpu PRIVATE ogive_contract hwy::hwy)
target_compile_options(ogive_cpu PRIVATE -fno-tree-slp-vectorize)  # As for ogive_core.
# GCC would otherwise regroup the interleaved chains of pack-inl.h one vector after another.
set_property(SOURCE simd_kernels.cpp APPEND PROPERTY
             COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-tree-ter>)
# With all that is inlined here, these checks and full debug data take over ten minutes to compile.
set_property(SOURCE simd_kernels.cpp APPEND PROPERTY COMPILE_OPTIONS
             "$<$<CONFIG:Debug>:-g1;-fno-sanitize=undefined;-fno-sanitize-address-use-after-scope>")
# AddressSanitizer's checks as calls, which compile three times sooner than inline ones.
set_property(SOURCE simd_kernels.cpp APPEND PROPERTY COMPILE_OPTIONS
             $<$<AND:$<CONFIG:Debug>,$<CXX_COMPILER_ID:GNU>>:--param=asan-instrumentation-with-call-threshold=0>)

include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-mavx512fp16 OGIVE_COMPILER_HAS_AVX512_FP16)
if(OGIVE_COMPILER_HAS_AVX512_FP16)
  target_sources(ogive_cpu PRIVATE avx512_fp16.cpp)
  set_property(SOURCE avx512_fp16.cpp PROPERTY COMPILE_OPTIONS -mavx512fp16 -mavx512dq)
  set_property(SOURCE fast_short.cpp PROPERTY COMPILE_DEFINITIONS OGIVE_WITH_AVX512_FP16)
endif()

target_link_libraries(ogive PRIVATE ogive_cpu ogive_contract hwy::hwy Threads::Threads ${CMAKE_DL_LIBS})
# Pool threads sleep inside this library, so dlclose must not unmap it.
target_link_options(ogive PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-z,nodelete>)
