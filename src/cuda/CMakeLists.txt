# The part that needs no toolkit. The tests run the kernels' source on the host with it.
add_library(ogive_cuda_plan STATIC EXCLUDE_FROM_ALL plan.cpp)
target_link_libraries(ogive_cuda_plan PUBLIC ogive_core)

if(NOT DEFINED OGIVE_WITH_CUDA)
  if(DEFINED ENV{OGIVE_WITH_CUDA})
    set(wanted $ENV{OGIVE_WITH_CUDA})
  else()
    include(CheckLanguage)
    check_language(CUDA)
    set(wanted OFF)
    if(CMAKE_CUDA_COMPILER)
      # An older toolkit lacks C++20, and must not break a build that never asked for CUDA.
      execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE about)
      if(about MATCHES "release ([0-9]+)" AND CMAKE_MATCH_1 GREATER_EQUAL 12)
        set(wanted ON)
      endif()
    endif()
  endif()
endif()
option(OGIVE_WITH_CUDA "Build the CUDA back end (default: when nvcc 12 or later is found)" ${wanted})
if(NOT OGIVE_WITH_CUDA)
  return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES 80-real 90-real 90-virtual)
endif()
if(NOT DEFINED CMAKE_CUDA_COMPILER_LAUNCHER)
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
endif()
enable_language(CUDA)
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)  # CMake learnt these in 3.25.2.
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
find_package(CUDAToolkit 12 REQUIRED GLOBAL)

# Without contraction, the packet and single-element paths and the host all round alike.
add_library(ogive_cuda_kernels OBJECT launch.cu)
target_compile_options(ogive_cuda_kernels PRIVATE --fmad=false
                       -Xcompiler=-fvisibility=hidden -Xptxas=--warn-on-spills,--warn-on-local-memory-usage)
target_link_libraries(ogive_cuda_kernels PRIVATE ogive_core)

# Passing the objects as link items keeps the CUDA language inside this folder. The run-time is
# static, so the library loads where there is no toolkit or driver.
add_library(ogive_cuda OBJECT backend.cpp)
target_link_libraries(ogive_cuda PUBLIC ogive_cuda_plan CUDA::cudart_static
                      INTERFACE $<TARGET_OBJECTS:ogive_cuda_kernels>)
add_dependencies(ogive_cuda ogive_cuda_kernels)
# What is loaded only when it is used. The tests put stand-ins in its place.
add_library(ogive_cuda_loaded OBJECT cublas.cpp driver.cpp)
target_link_libraries(ogive_cuda_loaded PRIVATE ogive_core CUDA::toolkit)
target_link_libraries(ogive PRIVATE ogive_cuda ogive_cuda_loaded)
target_compile_definitions(ogive PRIVATE OGIVE_WITH_CUDA)
