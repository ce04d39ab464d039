find_package(rapidcheck REQUIRED)

add_executable(ascend_tests tiling_test.cpp)
target_link_libraries(ascend_tests PRIVATE ogive_ascend_selection rapidcheck GTest::gtest_main)
gtest_discover_tests(ascend_tests PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=5000")

if(TARGET ogive_acl)
  set(measure ${CMAKE_COMMAND} -E env --modify PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
              ${PROJECT_SOURCE_DIR}/bench/card/measure.py --build ${PROJECT_BINARY_DIR})
  add_custom_target(on-card
    COMMAND ${measure} --probe  # With no card the tests would be skipped, and seem to pass.
    COMMAND contract_tests --gtest_filter=*/ascend
    COMMAND ${measure}
    DEPENDS ogive_cli launch_row_${OGIVE_ASCEND_ARCH}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    USES_TERMINAL VERBATIM)
else()
  add_custom_target(on-card
    COMMAND ${CMAKE_COMMAND} -E echo "This build has no CANN: source its set_env.sh and configure again"
    COMMAND ${CMAKE_COMMAND} -E false
    VERBATIM)
endif()
