# The toolkit's functions for a library of kernels, which C++ starts with ACLRT_LAUNCH_KERNEL.

function(ascendc_library name kind)
  set_source_files_properties(${ARGN} PROPERTIES LANGUAGE ASC)
  add_library(${name} ${kind} ${ARGN})
  if(SOC_VERSION AND NOT CMAKE_ASC_ARCHITECTURES)
    target_compile_options(${name} PRIVATE --npu-soc=${SOC_VERSION})
  endif()

  set(headers "${CMAKE_BINARY_DIR}/include/${name}")
  file(MAKE_DIRECTORY "${headers}")
  # A kernel may come from a macro or a header, so the scan gets the flags of the build.
  set(definitions "$<TARGET_PROPERTY:${name},COMPILE_DEFINITIONS>")
  set(folders "$<TARGET_PROPERTY:${name},INCLUDE_DIRECTORIES>")
  add_custom_target(${name}_launch_headers
    COMMAND "${ASCSIM_PROGRAM}" cc ${ARGN} "$<TARGET_PROPERTY:${name},COMPILE_OPTIONS>"
            "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>"
            "$<$<BOOL:${folders}>:-I$<JOIN:${folders},;-I>>" --launch-headers-only
    COMMAND_EXPAND_LISTS
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    VERBATIM)
  add_dependencies(${name} ${name}_launch_headers)
  target_compile_options(${name} PRIVATE "--launch-headers=${headers}")
  target_include_directories(${name} INTERFACE "${headers}")

  include(GNUInstallDirs)
  install(TARGETS ${name} DESTINATION "${CMAKE_INSTALL_LIBDIR}")
endfunction()

function(ascendc_compile_definitions name)
  target_compile_definitions(${name} ${ARGN})
endfunction()

function(ascendc_include_directories name)
  target_include_directories(${name} ${ARGN})
endfunction()

# One compiler builds both sides here, so it gets the options of both.
function(ascendc_compile_options name)
  list(REMOVE_ITEM ARGN -forward-options-to-host-compiler)
  target_compile_options(${name} ${ARGN})
endfunction()
