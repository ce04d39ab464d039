find_package(fmt REQUIRED)

# The kernel sources and the templates are compiled in, so that an installed copy needs no files.
file(GLOB_RECURSE kernel_headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src ../ascend/kernel/*.h)
file(GLOB_RECURSE templates CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src templates/*.in)
set(entries "")
foreach(name IN LISTS kernel_headers templates)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name})
  file(READ ${PROJECT_SOURCE_DIR}/src/${name} text)
  string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(CONFIGURE OUTPUT embedded_files.inc CONTENT "@entries@" @ONLY)

add_library(ogive_export STATIC embedded.cpp export.cpp listing.cpp recorder.cpp sources.cpp specialise.cpp)
target_include_directories(ogive_export PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(ogive_export PUBLIC ogive_ascend_selection PRIVATE fmt::fmt)
target_compile_definitions(ogive_export PRIVATE OGIVE_VERSION="${PROJECT_VERSION}")
