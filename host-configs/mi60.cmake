# AMD MI50 and MI60, with a standard ROCm installation.
set(ENABLE_HIP ON CACHE BOOL "")
set(CMAKE_HIP_ARCHITECTURES gfx906 CACHE STRING "")
