find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

# The model's run-time. Each folder adds its own sources.
add_library(ascsim_objects OBJECT src/chips/chip.cpp)
target_include_directories(ascsim_objects PUBLIC include src)
target_link_libraries(ascsim_objects PUBLIC fmt::fmt Threads::Threads
                      PRIVATE nlohmann_json::nlohmann_json)

foreach(part device membase regbase library checker timing profile acl ophost toolchain cli)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/src/${part}/CMakeLists.txt)
    add_subdirectory(src/${part})
  endif()
endforeach()

if(ASCSIM_BUILD_TESTS)
  find_package(GTest REQUIRED)
  include(GoogleTest)
  foreach(part device regbase checker timing toolchain)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/tests/${part}/CMakeLists.txt)
      add_subdirectory(tests/${part})
    endif()
  endforeach()
endif()
