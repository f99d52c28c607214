# libsw4ck: the stencil and the back ends' kernels. Sets CPU_OBJECTS.

macro(add_vector_width prefix lanes instructions)
  add_library(${prefix}_${instructions} OBJECT ${PROJECT_SOURCE_DIR}/src/kernels/cpu/kernels.c)
  target_compile_definitions(${prefix}_${instructions} PRIVATE LANES=${lanes}
    INSTRUCTIONS=${instructions})
  target_compile_options(${prefix}_${instructions} PRIVATE ${ARGN})
  target_link_libraries(${prefix}_${instructions} PRIVATE OpenMP::OpenMP_C)
  list(APPEND CPU_OBJECTS $<TARGET_OBJECTS:${prefix}_${instructions}>)
endmacro()

macro(add_cpu_kernels prefix)
  add_vector_width(${prefix} 1 scalar)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    add_vector_width(${prefix} 2 sse2)
    add_vector_width(${prefix} 4 avx2 -mavx2 -mfma)
    add_vector_width(${prefix} 8 avx512 -mavx512f -mfma)
  elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    add_vector_width(${prefix} 2 neon)
  else()
    add_vector_width(${prefix} 2 simd128)
  endif()
  add_library(${prefix}_common OBJECT ${PROJECT_SOURCE_DIR}/src/kernels/cpu/dispatch.c
    ${PROJECT_SOURCE_DIR}/src/stencil/closure.c)
  list(APPEND CPU_OBJECTS $<TARGET_OBJECTS:${prefix}_common>)
endmacro()
add_cpu_kernels(cpu)

add_library(library src/library/apply.c ${CPU_OBJECTS})
if(GPU_LANGUAGE)
  gpu_sources(gpu_fused src/kernels/gpu/fused.hip)
  target_sources(library PRIVATE $<TARGET_OBJECTS:gpu_fused>)
  target_link_libraries(library PRIVATE ${GPU_RUNTIME} stdc++)
endif()
add_library(sw4ck::sw4ck ALIAS library)
target_include_directories(library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(library PRIVATE ${OpenMP_C_LIBRARIES} m)
# GPU compilers make every kernel visible, whatever the preset.
target_link_options(library PRIVATE LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)
set_target_properties(library PROPERTIES OUTPUT_NAME sw4ck EXPORT_NAME sw4ck VERSION
  ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINKER_LANGUAGE CXX PUBLIC_HEADER
  src/sw4ck.h)
