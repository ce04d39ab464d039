find_package(rapidcheck REQUIRED)

add_executable(ascend_tests tiling_test.cpp)
target_link_libraries(ascend_tests PRIVATE ogive_ascend_selection rapidcheck GTest::gtest_main)
gtest_discover_tests(ascend_tests PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=5000")

if(TARGET ogive_acl)
  add_executable(card_times card_times.cpp)
  target_link_libraries(card_times PRIVATE ogive ogive_core ogive_acl)
  add_custom_target(on-card
    COMMAND card_times --probe
    COMMAND contract_tests --gtest_filter=*/ascend
    COMMAND card_times
    USES_TERMINAL VERBATIM)
else()
  add_custom_target(on-card
    COMMAND ${CMAKE_COMMAND} -E echo "This build has no CANN: source its set_env.sh and configure again"
    COMMAND ${CMAKE_COMMAND} -E false
    VERBATIM)
endif()
