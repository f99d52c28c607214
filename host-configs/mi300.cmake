# AMD MI300A and MI300X (ROCm 6 or later), with a standard ROCm installation.
set(ENABLE_HIP ON CACHE BOOL "")
set(CMAKE_HIP_ARCHITECTURES gfx942 CACHE STRING "")
