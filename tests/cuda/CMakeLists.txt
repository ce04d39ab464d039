add_library(cuda_host_grid STATIC host_grid.cpp)
target_link_libraries(cuda_host_grid PUBLIC ogive_cuda_plan)
# It holds every kernel, and optimising them fully takes longer than running them.
target_compile_options(cuda_host_grid PRIVATE -O1)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Each test runs twice: the kernels' source on the host, and the library on a GPU if there is one.
add_executable(cuda_test accuracy_test.cpp indexing_test.cpp place.cpp)
target_link_libraries(cuda_test PRIVATE ogive cuda_host_grid ogive_contract GTest::gtest_main)
gtest_discover_tests(cuda_test TEST_PREFIX cuda. NO_PRETTY_VALUES)

if(OGIVE_WITH_CUDA)
  target_sources(cuda_test PRIVATE runtime_test.cpp)
  target_compile_definitions(cuda_test PRIVATE OGIVE_WITH_CUDA)
  target_link_libraries(cuda_test PRIVATE CUDA::cudart_static)

  # The back end's host code, linked to a stand-in for the CUDA run-time.
  add_executable(cuda_backend_test backend_test.cpp $<TARGET_OBJECTS:ogive_cuda>)
  target_link_libraries(cuda_backend_test PRIVATE cuda_host_grid ogive_contract CUDA::toolkit GTest::gtest_main)
  gtest_discover_tests(cuda_backend_test TEST_PREFIX cuda.)
endif()
