find_package(PkgConfig REQUIRED)
pkg_check_modules(mpfr REQUIRED IMPORTED_TARGET mpfr)

set(architectures 2201 3510)
set(chips 910 950)
foreach(arch chip IN ZIP_LISTS architectures chips)
  add_executable(ascsim_library_${arch} accuracy_test.cpp sizes_test.cpp)
  target_compile_definitions(ascsim_library_${arch} PRIVATE CHIP=${chip})
  ascsim_add_kernels(ascsim_library_${arch} ARCH dav-${arch} SOURCES functions.asc
                     DEFINITIONS CHIP=${chip} OPTIONS -O0)
  target_link_libraries(ascsim_library_${arch} PRIVATE ascsim PkgConfig::mpfr GTest::gtest_main)
  add_test(NAME dav-${arch}.library COMMAND ascsim_library_${arch} --gtest_brief=1)
endforeach()
