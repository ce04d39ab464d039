find_package(GTest REQUIRED)
include(GoogleTest)

foreach(part core contract cpu cuda ascend sim)
  add_subdirectory(${part})
endforeach()
