function(add_kernel_tests name kernels)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE sim_test_objects ${kernels} ascsim)
endfunction()

add_library(sim_test_objects OBJECT costs_test.cpp kernels_test.cpp)
target_link_libraries(sim_test_objects PUBLIC ogive_ascend_selection ogive_lab ascsim GTest::gtest_main)

# Every length, with the compiler's automatic synchronisation on as well as off. It takes minutes.
add_custom_target(sim-matrix)
foreach(arch 2201 3510)
  add_kernel_tests(sim_tests_${arch} ogive_ascend_kernels_${arch})
  gtest_discover_tests(sim_tests_${arch} TEST_PREFIX dav-${arch}.)

  ogive_add_modelled_kernels(auto_sync_kernels_${arch} ${arch} on EXCLUDE_FROM_ALL)
  add_kernel_tests(sim_tests_${arch}_auto_sync auto_sync_kernels_${arch} EXCLUDE_FROM_ALL)
  foreach(program sim_tests_${arch} sim_tests_${arch}_auto_sync)
    add_custom_target(${program}_matrix
      COMMAND ${program} --gtest_also_run_disabled_tests --gtest_filter=*DISABLED* VERBATIM)
    add_dependencies(sim-matrix ${program}_matrix)
  endforeach()
endforeach()
