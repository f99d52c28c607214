# amd-in-software: runs this build's AMD machine code on the CPU.

# The HIP compiler builds it, for the host alone, so that it sees the program's HIP headers.
file(GLOB sources ${CMAKE_CURRENT_SOURCE_DIR}/*.cpp)
file(GLOB headers ${CMAKE_CURRENT_SOURCE_DIR}/*.h)
separate_arguments(flags UNIX_COMMAND "${CMAKE_HIP_FLAGS}")
set(runtime ${CMAKE_CURRENT_BINARY_DIR}/runtime.so)
set(objects "")
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_custom_command(OUTPUT ${name}.o DEPENDS ${source} ${headers} VERBATIM
    COMMAND ${CMAKE_HIP_COMPILER} ${flags} -I${CMAKE_HIP_COMPILER_ROCM_ROOT}/include
      -D__HIP_PLATFORM_AMD__ -std=c++20 -O2 -march=native -ffp-contract=off -fno-math-errno -fPIC
      -Wall -Wextra -Wno-unused-command-line-argument -c ${source} -o ${name}.o)
  list(APPEND objects ${name}.o)
endforeach()
add_custom_command(OUTPUT ${runtime} DEPENDS ${objects} VERBATIM
  COMMAND ${CMAKE_CXX_COMPILER} -shared -Wl,-Bsymbolic ${objects} -o ${runtime})

add_executable(extract EXCLUDE_FROM_ALL extract.c)
target_link_libraries(extract PRIVATE program_parts PkgConfig::PLUMBING stdc++ m)
target_link_options(extract PRIVATE LINKER:--wrap=read_amd_code_objects)

file(CONFIGURE OUTPUT launcher @ONLY CONTENT [[
#!/bin/sh
exec python3 -B "@CMAKE_CURRENT_SOURCE_DIR@/unpack.py" "@LLVM_TOOLS@" "@runtime@" "$<TARGET_FILE:sw4ck>" "$@"
]])
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/amd-in-software INPUT ${CMAKE_CURRENT_BINARY_DIR}/launcher
  FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE)
add_custom_target(in-software DEPENDS ${runtime} sw4ck extract)
