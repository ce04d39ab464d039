# A static library of every Ascend kernel, built for the model. A program or module can hold the
# kernels of one architecture only.
function(ogive_add_modelled_kernels target arch auto_sync)
  add_library(${target} STATIC ${ARGN})
  ascsim_add_kernels(${target} ARCH dav-${arch} SOURCES ${PROJECT_SOURCE_DIR}/src/ascend/kernels.asc
                     INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/src DEFINITIONS OGIVE_ASCEND_ARCH=${arch}
                     OPTIONS -O1 --cce-auto-sync=${auto_sync})
  target_include_directories(${target} INTERFACE ${PROJECT_SOURCE_DIR}/src)
endfunction()

target_sources(ogive PRIVATE sim.cpp)
target_link_libraries(ogive PRIVATE ${CMAKE_DL_LIBS})

add_library(ogive_sim_host OBJECT module.cpp ../ascend/runtime.cpp)
target_link_libraries(ogive_sim_host PUBLIC ogive_ascend_selection)
target_include_directories(ogive_sim_host PRIVATE
                           $<TARGET_PROPERTY:ascsim_static,INTERFACE_INCLUDE_DIRECTORIES>)

foreach(arch 2201 3510)
  # Without the compiler's help, so that the checker sees any barrier that the sources lack.
  ogive_add_modelled_kernels(ogive_ascend_kernels_${arch} ${arch} off)

  add_library(ogive_sim_${arch} MODULE)
  target_link_libraries(ogive_sim_${arch} PRIVATE ogive_sim_host ogive_ascend_kernels_${arch}
                                                  ascsim_static)
  target_link_options(ogive_sim_${arch} PRIVATE LINKER:--exclude-libs,ALL)
  install(TARGETS ogive_sim_${arch} DESTINATION ${CMAKE_INSTALL_LIBDIR})
endforeach()
