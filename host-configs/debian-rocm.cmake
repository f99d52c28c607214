# Debian 12's ROCm 5.2 (packages hipcc, libamdhip64-dev, rocm-device-libs).
# CMake cannot use it as packaged, so debian-rocm/ stands in for a ROCm folder.
file(GLOB device_libraries /usr/lib/*/amdgcn/bitcode)
set(ENABLE_HIP ON CACHE BOOL "")
set(CMAKE_HIP_COMPILER clang++-15 CACHE STRING "")
set(CMAKE_HIP_COMPILER_ROCM_ROOT ${CMAKE_CURRENT_LIST_DIR}/debian-rocm CACHE PATH "")
set(CMAKE_HIP_FLAGS "--rocm-path=/usr --hip-version=5.2.21153 --hip-device-lib-path=${device_libraries}" CACHE STRING "")
