# Clang 22 on Debian 12, after `scripts/current-rocm.sh build-rocm`.
get_filename_component(rocm ${CMAKE_CURRENT_LIST_DIR}/../build-rocm ABSOLUTE)
set(ENABLE_HIP ON CACHE BOOL "")
set(CMAKE_HIP_COMPILER clang++-22 CACHE STRING "")
set(CMAKE_HIP_COMPILER_ROCM_ROOT ${rocm} CACHE PATH "")
# The headers want a wavefront size that this compiler no longer gives them; no kernel reads it.
set(CMAKE_HIP_FLAGS "--rocm-path=${rocm} --hip-version=5.7.1 -isystem ${rocm}/include -mcode-object-version=5 -D__AMDGCN_WAVEFRONT_SIZE=32" CACHE STRING "")
