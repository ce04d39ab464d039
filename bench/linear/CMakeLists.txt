foreach(arch 2201 3510)
  set(program ogive-bench-linear-${arch})
  add_executable(${program})
  ascsim_add_kernels(${program} ARCH dav-${arch} SOURCES modelled.asc
                     INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/src
                     DEFINITIONS OGIVE_ASCEND_ARCH=${arch} OPTIONS -O1)
  target_link_libraries(${program} PRIVATE ogive_ascend_kernels_${arch} ascsim)
  if(OGIVE_BUILD_TESTS)
    add_test(NAME dav-${arch}.LinearGelu.CostsLittleMoreThanItsProduct COMMAND ${program})
  endif()
endforeach()
