find_package(rapidcheck REQUIRED)

add_executable(judge_tests judge_test.cpp parsers_test.cpp)
target_compile_definitions(judge_tests PRIVATE KERNEL_PATH="${CMAKE_CURRENT_SOURCE_DIR}/kernel.asc")
target_compile_options(judge_tests PRIVATE -O0)
target_link_libraries(judge_tests PRIVATE ascsim_judge ascsim_toolchain rapidcheck GTest::gtest_main)
gtest_discover_tests(judge_tests PROPERTIES ENVIRONMENT ASCSIM_BUILD_CACHE=off)
