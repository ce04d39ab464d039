add_executable(timing_tests profile_test.cpp replay_test.cpp vector_unit_test.cpp)
target_link_libraries(timing_tests PRIVATE ascsim_objects nlohmann_json::nlohmann_json GTest::gmock_main)
target_compile_definitions(timing_tests PRIVATE TIMING_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")
gtest_discover_tests(timing_tests)
