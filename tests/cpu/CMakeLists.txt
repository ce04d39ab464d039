find_package(hwy CONFIG REQUIRED)
find_package(Threads REQUIRED)

add_executable(cpu_tests fused_backward_test.cpp process_test.cpp targets_test.cpp)
target_link_libraries(cpu_tests PRIVATE ogive_lab hwy::hwy Threads::Threads GTest::gtest_main)
gtest_discover_tests(cpu_tests NO_PRETTY_VALUES)
