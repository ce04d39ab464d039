add_library(ascsim_rows OBJECT row.cpp)
target_link_libraries(ascsim_rows PUBLIC ascsim GTest::gmock GTest::gtest_main)

set(architectures 2201 3510)
set(chips 910 950)
foreach(arch chip IN ZIP_LISTS architectures chips)
  add_executable(ascsim_calls_${arch})
  ascsim_add_kernels(ascsim_calls_${arch} ARCH dav-${arch} SOURCES calls.asc DEFINITIONS CHIP=${chip}
                     OPTIONS -O0)
  target_link_libraries(ascsim_calls_${arch} PRIVATE ascsim_rows)
  # One test, since a row takes less time than a process takes to start.
  add_test(NAME dav-${arch}.calls COMMAND ascsim_calls_${arch} --gtest_brief=1)
endforeach()

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
add_test(NAME Calls.EachFormHasARow
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/find_untested_calls.py ${ASCSIM_CLANG})
