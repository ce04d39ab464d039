find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(tensorio STATIC
  src/command_line.cpp src/element_types.cpp src/file.cpp
  src/formats.cpp src/npy.cpp src/overwrite.cpp src/reader.cpp src/safetensors.cpp src/writer.cpp)
target_include_directories(tensorio PUBLIC include)
target_link_libraries(tensorio PRIVATE fmt::fmt nlohmann_json::nlohmann_json)

if(OGIVE_BUILD_TESTS)
  find_package(GTest REQUIRED)
  find_package(rapidcheck REQUIRED)
  include(GoogleTest)
  add_executable(tensorio_tests tests/files_test.cpp)
  target_link_libraries(tensorio_tests PRIVATE tensorio rapidcheck GTest::gtest_main)
  gtest_discover_tests(tensorio_tests PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=500")
endif()
