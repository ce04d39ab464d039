find_package(rapidcheck REQUIRED)

# To fuzz, run it from a sanitized build with RC_PARAMS=max_success=1000000.
add_executable(parser_tests parsers_test.cpp)
target_link_libraries(parser_tests PRIVATE ascsim_toolchain rapidcheck GTest::gtest_main)
gtest_discover_tests(parser_tests PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=2000")
