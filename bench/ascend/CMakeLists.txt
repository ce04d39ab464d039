find_package(fmt REQUIRED)

add_executable(ogive-bench-ascend comparison.cpp floor.cpp main.cpp model.cpp requirements.cpp
                                  table.cpp tuning.cpp)
target_link_libraries(ogive-bench-ascend PRIVATE ogive_lab ogive_ascend_selection ascsim fmt::fmt)
target_include_directories(ogive-bench-ascend PRIVATE ${PROJECT_SOURCE_DIR}/examples)

foreach(arch 2201 3510)
  set(module ogive_bench_kernels_${arch})
  add_library(${module} SHARED)
  ascsim_add_kernels(${module} ARCH dav-${arch} SOURCES module.asc
                     INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/examples
                     DEFINITIONS OGIVE_ASCEND_ARCH=${arch} OPTIONS -O1)
  target_link_libraries(${module} PRIVATE ogive_ascend_kernels_${arch} ascsim)
  target_link_options(${module} PRIVATE LINKER:--exclude-libs,ALL)
  target_link_libraries(ogive-bench-ascend PRIVATE ${module})
endforeach()

# Modelled times do not depend on the machine, so they can be tested. The program exits with 1, for
# the three limits that docs/ascend-performance.md gives as missed. Any other outcome fails.
if(OGIVE_BUILD_TESTS)
  add_test(NAME AscendBenchmark.MissesOnlyWhatTheDocsSay COMMAND ogive-bench-ascend --quick)
  set_tests_properties(AscendBenchmark.MissesOnlyWhatTheDocsSay PROPERTIES PASS_REGULAR_EXPRESSION
    "Limits missed: 3\n- [^\n]*library Silu, SwiGLU\n- [^\n]*f16 forward - floor\n- [^\n]*fast bf16 forward - floor\n")
endif()
