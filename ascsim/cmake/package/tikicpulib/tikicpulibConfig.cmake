# find_package(tikicpulib): the project's own C++ compiler builds kernels for ICPU_RUN_KF.
include("${CMAKE_CURRENT_LIST_DIR}/../ASC/ASCConfig.cmake")

# Projects name the chip in either case, and most take it from SOC_VERSION.
foreach(soc ${SOC_VERSION} Ascend910B1 Ascend910B2 Ascend910B3 Ascend910B4 Ascend950PR_9589
            Ascend950PR_9599)
  string(TOLOWER ${soc} lower_case)
  string(REPLACE Ascend ascend lower_initial ${soc})
  if(lower_case MATCHES "^ascend950")
    set(architecture 3510)
  elseif(lower_case MATCHES "^ascend(910b.|910_93|310b)")
    set(architecture 2201)
  else()
    message(FATAL_ERROR "ascsim models the Ascend 910B and 950, and SOC_VERSION is ${soc}")
  endif()
  foreach(name ${soc} ${lower_case} ${lower_initial})
    if(NOT TARGET tikicpulib::${name})
      add_library(tikicpulib::${name} INTERFACE IMPORTED)
      target_compile_features(tikicpulib::${name} INTERFACE cxx_std_17)
      target_compile_definitions(tikicpulib::${name} INTERFACE
        __NPU_ARCH__=${architecture} ASCENDC_CPU_DEBUG=1 __CCE_KT_TEST__=1)
      target_compile_options(tikicpulib::${name} INTERFACE -fno-strict-aliasing -ffp-contract=off)
    endif()
  endforeach()
endforeach()
