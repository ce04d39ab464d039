find_package(rapidcheck REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(mpfr REQUIRED IMPORTED_TARGET mpfr)

add_executable(core_tests api_test.cpp layout_test.cpp reference_test.cpp)
target_link_libraries(core_tests PRIVATE ogive ogive_contract rapidcheck PkgConfig::mpfr GTest::gtest_main)
gtest_discover_tests(core_tests PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=5000")
