find_package(hwy CONFIG REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(mpfr REQUIRED IMPORTED_TARGET mpfr)

add_executable(cpu_tests blas_test.cpp float64_test.cpp fused_backward_test.cpp process_test.cpp
                         subnormals_test.cpp targets_test.cpp)
target_link_libraries(cpu_tests PRIVATE ogive_lab hwy::hwy PkgConfig::mpfr Threads::Threads
                                        GTest::gtest_main ${CMAKE_DL_LIBS})

function(add_small_blas macro name)
  add_library(${name} MODULE small_blas.c)
  target_compile_definitions(${name} PRIVATE ${ARGN})
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/blas)
  set_property(SOURCE blas_test.cpp APPEND PROPERTY COMPILE_DEFINITIONS ${macro}="$<TARGET_FILE:${name}>")
  add_dependencies(cpu_tests ${name})
endfunction()
add_small_blas(BLAS_INT32 blas_int32 INTEGER=int32_t)
add_small_blas(BLAS_INT64 blas_int64 INTEGER=int64_t)
add_small_blas(BLAS_LIKE_MKL cblas_like_mkl INTEGER=int32_t POSES_AS_MKL)

# AVX2 has code for each way with subnormals, and a machine would take only one of them.
gtest_discover_tests(cpu_tests NO_PRETTY_VALUES PROPERTIES ENVIRONMENT OGIVE_FLUSH_SUBNORMALS=0)
gtest_discover_tests(cpu_tests NO_PRETTY_VALUES TEST_FILTER */AVX2 TEST_SUFFIX /Flushing
                     PROPERTIES ENVIRONMENT OGIVE_FLUSH_SUBNORMALS=1)
