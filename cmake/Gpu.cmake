# Chooses the GPU compiler.
# Sets GPU_LANGUAGE (HIP, CUDA or empty) and LINK_LANGUAGE, and defines gpu_sources().

# Relocatable device code needs the GPU compiler's own link.
set(LINK_LANGUAGE CXX)
if(ENABLE_HIP AND CMAKE_HIP_FLAGS MATCHES -fgpu-rdc)
  set(LINK_LANGUAGE HIP)
endif()

if(ENABLE_HIP AND ENABLE_CUDA)
  message(FATAL_ERROR "Choose one of ENABLE_HIP and ENABLE_CUDA")
elseif(ENABLE_HIP)
  set(GPU_LANGUAGE HIP)
  set(default_architectures gfx906 gfx908 gfx90a)
  set(GPU_FLAGS -ffp-contract=off -gline-tables-only)
elseif(ENABLE_CUDA)
  set(GPU_LANGUAGE CUDA)
  set(default_architectures 80 90)
  set(GPU_FLAGS --fmad=false -lineinfo)
  # CUDA 13's nvcc refuses GCC 16, so the host's half of the GPU sources takes an older one.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT DEFINED ENV{CUDAHOSTCXX})
    find_program(older_gcc NAMES g++-15 g++-14 g++-13 g++-12 NO_CACHE)
    if(older_gcc AND NOT CMAKE_CUDA_HOST_COMPILER)
      set(CMAKE_CUDA_HOST_COMPILER ${older_gcc} CACHE FILEPATH "The compiler that nvcc calls")
    endif()
  endif()
else()
  return()
endif()

# ROCm's own projects take these names, and a site may list them with commas or spaces.
foreach(name GPU_TARGETS AMDGPU_TARGETS)
  if(ENABLE_HIP AND ${name})
    string(REGEX REPLACE "[, ]+" ";" targets "${${name}}")
    set(CMAKE_HIP_ARCHITECTURES ${targets} CACHE STRING "GPU architectures" FORCE)
    break()
  endif()
endforeach()

# Left to itself, CMake picks an architecture that no such machine has.
if(NOT CMAKE_${GPU_LANGUAGE}_ARCHITECTURES AND NOT (ENABLE_CUDA AND DEFINED ENV{CUDAARCHS}))
  set(takes_defaults TRUE)
  set(CMAKE_${GPU_LANGUAGE}_ARCHITECTURES ${default_architectures} CACHE STRING "GPU architectures"
    FORCE)
endif()
set(CMAKE_${GPU_LANGUAGE}_STANDARD 20) # the newest that nvcc and ROCm 5's clang have
set(CMAKE_${GPU_LANGUAGE}_VISIBILITY_PRESET hidden)
enable_language(${GPU_LANGUAGE})
if(ENABLE_HIP)
  include(${CMAKE_CURRENT_LIST_DIR}/HipTargets.cmake)
endif()
set(GPU_ARCHITECTURES ${CMAKE_${GPU_LANGUAGE}_ARCHITECTURES})

add_compile_definitions(SW4CK_GPU)

if(ENABLE_HIP)
  string(REPLACE ";" " " architectures "${GPU_ARCHITECTURES}")
  add_compile_definitions("$<$<COMPILE_LANGUAGE:HIP>:SW4CK_ARCHITECTURES=\"${architectures}\">")
  find_library(GPU_RUNTIME amdhip64 HINTS ${CMAKE_HIP_COMPILER_ROCM_ROOT}/lib REQUIRED)
  find_library(ROCTX_LIBRARY roctx64 HINTS ${CMAKE_HIP_COMPILER_ROCM_ROOT}/lib)
  find_path(ROCTX_INCLUDE roctracer/roctx.h HINTS ${CMAKE_HIP_COMPILER_ROCM_ROOT}/include)
else()
  # The shared runtime is the one whose streams and current device a caller of the library has.
  find_package(CUDAToolkit 12.8 REQUIRED)
  set(GPU_RUNTIME ${CUDA_cudart_LIBRARY})
  set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:${GPU_LANGUAGE}>:${GPU_FLAGS}>")

# The pipeline needs setmaxnreg, which only the code for sm_90a has. It is compiled for that alone,
# if the build is for Hopper.
set(chips ${GPU_ARCHITECTURES})
if(ENABLE_CUDA AND chips MATCHES "^(native|all|all-major)$")
  string(MAKE_C_IDENTIFIER ${chips} group)
  string(TOUPPER ${group} group)
  set(chips ${CMAKE_CUDA_ARCHITECTURES_${group}})
endif()
if(ENABLE_CUDA AND chips MATCHES "(^|;)90")
  set(PIPELINE_ARCHITECTURES 90a-real)
endif()

function(gpu_sources target)
  add_library(${target} OBJECT ${ARGN})
  set_source_files_properties(${ARGN} PROPERTIES LANGUAGE ${GPU_LANGUAGE})
endfunction()
