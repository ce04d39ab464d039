# test_runs.py starts it.
add_executable(ascsim_scenarios scenarios.cpp)
target_link_libraries(ascsim_scenarios PRIVATE ascsim Threads::Threads)

add_executable(runtime_tests device_test.cpp)
target_link_libraries(runtime_tests PRIVATE ascsim_objects GTest::gmock_main)
gtest_discover_tests(runtime_tests)
