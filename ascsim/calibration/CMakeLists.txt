find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

foreach(architecture 2201 3510)
  set(program launch_row_${architecture})
  add_executable(${program})
  ascsim_add_kernels(${program} ARCH dav-${architecture} SOURCES launch_row.asc
                     DEFINITIONS CALIBRATED_ARCH=${architecture}  # The host pass needs it too.
                     OPTIONS --cce-simd-vf-fusion=false --cce-disable-asc-reserved-ubuf
                             --cce-disable-vf-stack-reserved-ubuf)
  target_link_libraries(${program} PRIVATE ascsim)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()

set(calibrate ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/calibrate.py
    --ascsim $<TARGET_FILE:ascsim_cli> --programs ${CMAKE_CURRENT_BINARY_DIR})
add_custom_target(calibrate
  COMMAND ${calibrate}
  DEPENDS ascsim_cli launch_row_2201 launch_row_3510
  USES_TERMINAL VERBATIM)
add_test(NAME Calibration.MeetsTheRequiredErrors COMMAND ${calibrate})
