# Settles CMAKE_HIP_ARCHITECTURES once the compiler is known.
# Sets LLVM_TOOLS, the folder of the programs that come with it.

file(REAL_PATH ${CMAKE_HIP_COMPILER} LLVM_TOOLS)
get_filename_component(LLVM_TOOLS ${LLVM_TOOLS} DIRECTORY)

if(takes_defaults)
  file(WRITE ${CMAKE_BINARY_DIR}/CMakeFiles/empty.hip "__attribute__((global)) void empty() {}\n")
  separate_arguments(flags UNIX_COMMAND "${CMAKE_HIP_FLAGS}")
  execute_process(COMMAND ${CMAKE_HIP_COMPILER} ${flags} -x hip --offload-arch=gfx942
    --cuda-device-only -fsyntax-only ${CMAKE_BINARY_DIR}/CMakeFiles/empty.hip
    RESULT_VARIABLE lacks_gfx942 OUTPUT_QUIET ERROR_QUIET)
  if(NOT lacks_gfx942)
    set(CMAKE_HIP_ARCHITECTURES ${CMAKE_HIP_ARCHITECTURES} gfx942 CACHE STRING "GPU architectures"
      FORCE)
  endif()
endif()

# The program must know which code it has, since the runtime ends a process that has none.
if("native" IN_LIST CMAKE_HIP_ARCHITECTURES)
  execute_process(COMMAND ${LLVM_TOOLS}/amdgpu-arch OUTPUT_VARIABLE found COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "gfx[0-9a-f]+" found "${found}")
  list(REMOVE_ITEM CMAKE_HIP_ARCHITECTURES native)
  list(APPEND CMAKE_HIP_ARCHITECTURES ${found})
  list(REMOVE_DUPLICATES CMAKE_HIP_ARCHITECTURES)
endif()
