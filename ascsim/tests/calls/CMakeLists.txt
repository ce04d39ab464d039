foreach(arch 2201 3510)
  add_executable(ascsim_calls_${arch})
  ascsim_add_kernels(ascsim_calls_${arch} ARCH dav-${arch} SOURCES calls_test.asc
                     INCLUDE_DIRECTORIES ../support OPTIONS -O0)
  target_link_libraries(ascsim_calls_${arch} PRIVATE ascsim GTest::gmock GTest::gtest_main)
  gtest_discover_tests(ascsim_calls_${arch} TEST_PREFIX dav-${arch}.)
endforeach()
