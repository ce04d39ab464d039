# Runs after everything else has been installed into a wheel. It copies in the shared libraries that
# the package uses and a Linux system need not have, such as Highway and fmt.
file(GLOB_RECURSE binaries ${CMAKE_INSTALL_PREFIX}/*.so)
list(FILTER binaries EXCLUDE REGEX "/ascsim/lib64/")  # Linker scripts.
file(GLOB programs ${CMAKE_INSTALL_PREFIX}/bin/*)
file(GET_RUNTIME_DEPENDENCIES LIBRARIES ${binaries} EXECUTABLES ${programs}
     RESOLVED_DEPENDENCIES_VAR found UNRESOLVED_DEPENDENCIES_VAR left_to_the_system
     PRE_INCLUDE_REGEXES "^lib(hwy|fmt)" PRE_EXCLUDE_REGEXES ".")
foreach(library IN LISTS found)
  cmake_path(GET library FILENAME name)
  file(REAL_PATH ${library} library)
  file(COPY_FILE ${library} ${CMAKE_INSTALL_PREFIX}/lib/${name})
endforeach()
