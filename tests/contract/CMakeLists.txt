add_executable(contract_tests every_device_test.cpp linear_test.cpp)
target_link_libraries(contract_tests PRIVATE ogive_lab GTest::gmock GTest::gtest_main)
gtest_discover_tests(contract_tests NO_PRETTY_VALUES)
