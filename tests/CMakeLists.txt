find_package(GTest REQUIRED)
include(GoogleTest)

foreach(part support core contract cpu cuda ascend sim checked lab)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  endif()
endforeach()
