add_executable(timing_tests profile_test.cpp replay_test.cpp vector_unit_test.cpp)
target_link_libraries(timing_tests PRIVATE ascsim_objects nlohmann_json::nlohmann_json GTest::gmock_main)
gtest_discover_tests(timing_tests)
