find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module NumPy)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT nanobind_ROOT)
  message(FATAL_ERROR "The Python extension needs nanobind: ${Python_EXECUTABLE} -m pip install nanobind")
endif()
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(ogive_python NOMINSIZE NB_SUPPRESS_WARNINGS extension/arguments.cpp
                    extension/module.cpp extension/operand.cpp extension/tensor_runner.cpp
                    extension/ufuncs.cpp)
target_link_libraries(ogive_python PRIVATE ogive ogive_core Python::NumPy)

# The build tree gets a package that links to the sources, so PYTHONPATH=build/python is enough.
set(package ${PROJECT_BINARY_DIR}/python/ogive)
set_target_properties(ogive_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
                                              INSTALL_RPATH "$ORIGIN/${CMAKE_INSTALL_LIBDIR}")
file(MAKE_DIRECTORY ${package})
file(GLOB entries CONFIGURE_DEPENDS ogive/*.py ogive/*.pyi ogive/py.typed)
foreach(entry ${entries} ${CMAKE_CURRENT_SOURCE_DIR}/ogive/fit ${CMAKE_CURRENT_SOURCE_DIR}/ogive/torch
              ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  cmake_path(GET entry FILENAME name)
  file(CREATE_LINK ${entry} ${package}/${name} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS ogive_python LIBRARY DESTINATION .)
  # A wheel has no symbolic links, so each versioned name would be another copy.
  set_property(TARGET ogive PROPERTY VERSION)
  set_property(TARGET ogive PROPERTY SOVERSION)
  install(SCRIPT BundleLibraries.cmake)
endif()
