# Finds the kernels, and writes the registry's table of contents.

# Widest first, as "instructions lanes flags...".
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(VECTOR_WIDTHS "avx512 8 -mavx512f -mfma" "avx2 4 -mavx2 -mfma" "sse2 2")
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(VECTOR_WIDTHS "neon 2")
else()
  set(VECTOR_WIDTHS "simd128 2")
endif()
list(APPEND VECTOR_WIDTHS "scalar 1")

set(KERNELS ${PROJECT_SOURCE_DIR}/src/kernels)
file(GLOB USER_KERNELS CONFIGURE_DEPENDS RELATIVE ${KERNELS}/user ${KERNELS}/user/*.c)
list(TRANSFORM USER_KERNELS REPLACE "\\.c$" "")
foreach(name IN LISTS USER_KERNELS)
  string(TOLOWER "${name}" lower_case)
  if(NOT name MATCHES "^[A-Za-z][A-Za-z0-9_]*$" OR lower_case MATCHES "^(fused|classic|auto)$")
    message(FATAL_ERROR "src/kernels/user/${name}.c: a variant's name is a word of letters, digits "
      "and underscores, other than fused, classic and auto")
  endif()
endforeach()

# Sets `variable` to a file that compiles a C source once more, as GPU code.
function(gpu_twin variable source)
  get_filename_component(name ${source} NAME_WE)
  get_filename_component(folder ${source} DIRECTORY)
  get_filename_component(folder ${folder} NAME)
  set(twin ${PROJECT_BINARY_DIR}/twins/${folder}_${name}.hip)
  file(CONFIGURE OUTPUT ${twin} CONTENT "#include \"${source}\"\n")
  set(${variable} ${twin} PARENT_SCOPE)
endfunction()

set(GPU_KERNEL_SOURCES ${KERNELS}/gpu/fused.hip ${KERNELS}/gpu/classic.hip)
foreach(name IN LISTS USER_KERNELS)
  gpu_twin(twin ${KERNELS}/user/${name}.c)
  list(APPEND GPU_KERNEL_SOURCES ${twin})
endforeach()

# Compiles the CPU's kernels for these widths, and a registry of them and, if `with_gpu`, of the
# GPU's. Sets `variable` to the objects.
function(add_kernels variable prefix with_gpu)
  set(targets ${prefix}_registry)
  foreach(width IN LISTS ARGN)
    separate_arguments(width)
    list(POP_FRONT width instructions lanes)
    add_library(${prefix}_${instructions} OBJECT ${KERNELS}/cpu/kernels.c)
    target_compile_definitions(${prefix}_${instructions} PRIVATE LANES=${lanes}
      INSTRUCTIONS=${instructions})
    target_compile_options(${prefix}_${instructions} PRIVATE ${width})
    list(APPEND targets ${prefix}_${instructions})
    string(APPEND lists " X(cpu_${instructions})")
  endforeach()
  if(with_gpu)
    string(APPEND lists " X(gpu_fused) X(gpu_classic)")
  endif()

  add_library(${prefix}_registry OBJECT ${KERNELS}/registry.c ${KERNELS}/cpu/widths.c
    ${PROJECT_SOURCE_DIR}/src/stencil/closure.c)
  foreach(name IN LISTS USER_KERNELS)
    target_sources(${prefix}_registry PRIVATE ${KERNELS}/user/${name}.c)
    string(APPEND lists " X(user_cpu_${name})")
    if(with_gpu)
      string(APPEND lists " X(user_gpu_${name})")
    endif()
  endforeach()
  file(CONFIGURE OUTPUT ${prefix}/kernel_lists.h CONTENT "#define ALL_KERNEL_LISTS(X)${lists}\n")
  target_include_directories(${prefix}_registry PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${prefix})

  foreach(target IN LISTS targets)
    target_link_libraries(${target} PRIVATE OpenMP::OpenMP_C)
    list(APPEND objects $<TARGET_OBJECTS:${target}>)
  endforeach()
  set(${variable} ${objects} PARENT_SCOPE)
endfunction()

add_kernels(KERNEL_OBJECTS cpu "${GPU_LANGUAGE}" ${VECTOR_WIDTHS})
if(GPU_LANGUAGE)
  gpu_sources(gpu_kernels ${GPU_KERNEL_SOURCES})
  list(APPEND KERNEL_OBJECTS $<TARGET_OBJECTS:gpu_kernels>)
endif()
