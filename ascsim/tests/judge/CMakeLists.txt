add_executable(judge_tests judge_test.cpp)
target_compile_definitions(judge_tests PRIVATE KERNEL_PATH="${CMAKE_CURRENT_SOURCE_DIR}/kernel.asc")
target_link_libraries(judge_tests PRIVATE ascsim_judge GTest::gtest_main)
gtest_discover_tests(judge_tests)
