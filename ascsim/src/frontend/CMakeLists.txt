# The plug-in takes Clang's and LLVM's symbols from the program that loads it.
set(llvm_passes code_split.cpp cube_build.cpp device_inlining.cpp instruction_counts.cpp passes.cpp
                pointer_accesses.cpp)
add_library(ascsim_frontend MODULE ${llvm_passes}
  address_spaces.cpp body.cpp inserter.cpp kernel_list.cpp keywords.cpp marks.cpp narrow_values.cpp
  on_chip_arrays.cpp plain_pointers.cpp plugin.cpp waiting_loops.cpp
  reporter.cpp rules/api.cpp rules/calls.cpp rules/kernels.cpp rules/language.cpp rules/pointers.cpp
  rules/rules.cpp rules/scalars.cpp rules/storage.cpp rules/vector_code.cpp)
target_link_libraries(ascsim_frontend PRIVATE ascsim_vendor)
target_include_directories(ascsim_frontend SYSTEM PRIVATE ${ASCSIM_CLANG_INCLUDE_DIR})
# Clang's headers take far longer to read than this code to compile or to run, so they are read
# once. Clang itself is never built with a sanitizer.
target_compile_options(ascsim_frontend PRIVATE -O1 -fno-rtti -fno-sanitize=all)
# GCC 12 raises these falsely inside LLVM's headers.
target_compile_options(ascsim_frontend PRIVATE -Wno-nonnull
                       $<$<CXX_COMPILER_ID:GNU>:-Wno-mismatched-new-delete>)
target_link_options(ascsim_frontend PRIVATE -fno-sanitize=all)
set_source_files_properties(${llvm_passes} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(instruction_counts.cpp PROPERTIES
                            INCLUDE_DIRECTORIES ${CMAKE_CURRENT_SOURCE_DIR}/../../include)
set_target_properties(ascsim_frontend PROPERTIES
  UNITY_BUILD ON
  UNITY_BUILD_BATCH_SIZE 0
  PREFIX ""
  OUTPUT_NAME frontend
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/ascsim)
install(TARGETS ascsim_frontend DESTINATION ${CMAKE_INSTALL_LIBDIR}/ascsim COMPONENT ascsim)
