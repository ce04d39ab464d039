add_library(ascsim_matmul_cases OBJECT matmul_test.cpp)
target_link_libraries(ascsim_matmul_cases PUBLIC ascsim GTest::gtest_main)

foreach(arch 2201 3510)
  add_executable(ascsim_matmul_${arch})
  ascsim_add_kernels(ascsim_matmul_${arch} ARCH dav-${arch} SOURCES kernels.asc OPTIONS -O0)
  target_link_libraries(ascsim_matmul_${arch} PRIVATE ascsim_matmul_cases)
  add_test(NAME dav-${arch}.matmul COMMAND ascsim_matmul_${arch} --gtest_brief=1)
endforeach()
