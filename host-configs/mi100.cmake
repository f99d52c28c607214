# AMD MI100, with a standard ROCm installation.
set(ENABLE_HIP ON CACHE BOOL "")
set(CMAKE_HIP_ARCHITECTURES gfx908 CACHE STRING "")
