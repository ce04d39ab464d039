set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

add_subdirectory(core)

# Each back end links itself into this library and defines its OGIVE_WITH_* macro on it.
add_library(ogive SHARED api/c_api.cpp api/dispatch.cpp)
add_library(ogive::ogive ALIAS ogive)
target_link_libraries(ogive PRIVATE ogive_core)
target_include_directories(ogive PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(ogive PUBLIC cxx_std_20)
target_compile_definitions(ogive PRIVATE OGIVE_VERSION="${PROJECT_VERSION}")
set_target_properties(ogive PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

foreach(part formulas cpu cuda ascend sim export lab contest cli)
  add_subdirectory(${part})
endforeach()
# The library loads these when it runs, so it can be built and tested without them.
add_dependencies(ogive_cli ogive_sim_2201 ogive_sim_3510)

include(${PROJECT_SOURCE_DIR}/cmake/InstallLibrary.cmake)
