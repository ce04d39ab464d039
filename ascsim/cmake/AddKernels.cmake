# ascsim_add_kernels(<target> ARCH dav-2201|dav-3510 SOURCES <file>...
#                    [INCLUDE_DIRECTORIES <dir>...] [DEFINITIONS <name[=value]>...]
#                    [OPTIONS <flag>...])
#
# Compiles Ascend C with `ascsim cc` and adds the objects to <target>, which must be defined in the
# calling directory and linked to `ascsim` or `ascsim_static`. Symbols are hidden. Inline code that
# depends on the architecture would merge at link time, so give each one a shared library of its own.
function(ascsim_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "ARCH" "SOURCES;INCLUDE_DIRECTORIES;DEFINITIONS;OPTIONS")
  if(NOT arg_ARCH OR NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: ascsim_add_kernels(<target> ARCH <arch> SOURCES <file>... ...)")
  endif()
  list(TRANSFORM arg_DEFINITIONS PREPEND -D)
  set(flags --npu-arch=${arg_ARCH} -fvisibility=hidden -Wall ${arg_DEFINITIONS})
  foreach(directory IN LISTS arg_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH directory NORMALIZE)
    list(APPEND flags -I${directory})
  endforeach()
  if(CMAKE_BUILD_TYPE STREQUAL "Debug")
    list(APPEND flags -g -O1)
  endif()

  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source FILENAME name)
    # One source may be built twice into a target, with other definitions.
    file(RELATIVE_PATH place ${CMAKE_SOURCE_DIR} ${source})
    string(SHA1 variant "${place} ${arg_ARCH} ${arg_DEFINITIONS} ${arg_OPTIONS}")
    string(SUBSTRING ${variant} 0 8 variant)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${target}.${name}.${variant}.o)
    add_custom_command(
      OUTPUT ${object}
      COMMAND ${CMAKE_COMMAND} -E env --unset=ASCSIM_HOME
              "ASCSIM_CXX_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}" $<TARGET_FILE:ascsim_cli>
              cc ${flags} ${arg_OPTIONS} -MD -MF ${object}.d -c ${source} -o ${object}
      DEPENDS ${source} ascsim_toolchain ascsim_frontend
      DEPFILE ${object}.d
      COMMENT "Building Ascend C object ${name} for ${arg_ARCH}"
      VERBATIM)
    target_sources(${target} PRIVATE ${object})
  endforeach()
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
endfunction()
