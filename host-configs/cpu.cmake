# No GPU. The binary picks its vector instructions when it runs.
set(ENABLE_HIP OFF CACHE BOOL "")
set(ENABLE_CUDA OFF CACHE BOOL "")
