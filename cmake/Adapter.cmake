# The adapters for SW4: libsw4ck-sw4 for its master branch and, in a GPU build, libsw4ck-sw4-gpu for
# its raja branch.
#
# Each is an archive, since only the link of SW4 itself can give it SW4's own routines. It holds its
# kernels, so that SW4 needs nothing more when it runs.

set(common_routines
  "CURVILINEAR_WINDOW _Z18curvilinear4sgwindiiiiiiiiPdS_S_S_S_S_PiS_S_S_S_S_S_S_ic"
  "CARTESIAN _Z14rhs4th3fort_ciiiiiiiiPiPdS0_S0_S0_S0_S0_S0_dc"
  "CARTESIAN_WINDOW _Z11rhs4th3windiiiiiiiPiPdS0_S0_S0_S0_S0_S0_dS0_S0_S0_ciiii"
  "CURVILINEAR_DAMPING _ZN2EW11addsgd4c_ciEiiiiiiPdS0_S0_S0_S0_S0_S0_S0_S0_S0_S0_d"
  "CARTESIAN_DAMPING _ZN2EW10addsgd4_ciEiiiiiiPdS0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_d"
  "CURVILINEAR_DAMPING_6 _ZN2EW11addsgd6c_ciEiiiiiiPdS0_S0_S0_S0_S0_S0_S0_S0_S0_S0_d"
  "CARTESIAN_DAMPING_6 _ZN2EW10addsgd6_ciEiiiiiiPdS0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_d"
  "PREDICTOR _Z11predfort_ciiiiiiiPdS_S_S_S_S_d"
  "CORRECTOR _Z11corrfort_ciiiiiiiPdS_S_S_d"
  "MEMORY_PREDICTOR _Z19memvar_pred_fort_ciiiiiiiPdS_S_ddi"
  "MEMORY_CORRECTOR _Z19memvar_corr_fort_ciiiiiiiPdS_S_S_S_ddi"
  "MEMORY_ACCELERATION _Z15dpdmtfortatt_ciiiiiiiPdS_S_d")
set(master_routines
  "CURVILINEAR _Z17curvilinear4sg_ciiiiiiiPdS_S_S_S_S_PiS_S_S_S_S_S_S_ic"
  "STRETCHED _Z19rhs4th3fortsgstr_ciiiiiiiiPiPdS0_S0_S0_S0_S0_S0_dS0_S0_S0_c"
  "ACCELERATION _Z12dpdmtfort_ciiiiiiiPdS_S_S_d")
set(gpu_routines
  "CURVILINEAR _Z17curvilinear4sg_ciiiiiiiPdS_S_S_S_S_S_S_S_PiS_S_S_S_S_S_S_ic"
  "STRETCHED _Z19rhs4th3fortsgstr_ciiiiiiiiPiPdS0_S0_S0_S0_S0_S0_S0_S0_dS0_S0_S0_c"
  "ACCELERATION _Z12dpdmtfort_ciiiiiiiPdS_S_S_di")

set(ADAPTER_FOLDER ${PROJECT_SOURCE_DIR}/src/library/sw4)

# Makes an archive of the branch's C sources and these objects. Sets ${target}_WRAPS, the flags that
# send SW4's calls to it.
function(add_adapter target branch)
  foreach(routine IN LISTS common_routines ${branch}_routines)
    separate_arguments(routine)
    list(POP_FRONT routine name symbol)
    list(APPEND wraps -Wl,--wrap=${symbol})
    string(APPEND definitions "#define ${name}_SYMBOL \"${symbol}\"\n")
  endforeach()
  # The start-up check must be linked even if SW4 has none of the routines. With link-time
  # optimisation, the compiler would bind SW4's calls before the linker could redirect them.
  set(${target}_WRAPS ${wraps} -Wl,--undefined=sw4ck_check_host_program -fno-lto PARENT_SCOPE)
  file(CONFIGURE OUTPUT ${target}/sw4_symbols.h CONTENT "${definitions}")
  file(GLOB sources CONFIGURE_DEPENDS ${ADAPTER_FOLDER}/*.c ${ADAPTER_FOLDER}/${branch}/*.c)
  add_library(${target} STATIC ${sources} ${ADAPTER_FOLDER}/../request.c
    ${ADAPTER_FOLDER}/../status.c ${ARGN})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target})
endfunction()

add_registry(adapter_registry FALSE ${VECTOR_WIDTHS})
add_adapter(adapter master ${CPU_KERNEL_OBJECTS} $<TARGET_OBJECTS:adapter_registry>)
list(APPEND adapter_WRAPS -Wl,--wrap=omp_get_thread_num,--wrap=__kmpc_for_static_fini)
target_link_libraries(adapter PRIVATE OpenMP::OpenMP_C)
set_target_properties(adapter PROPERTIES OUTPUT_NAME sw4ck-sw4)

# It has no CPU kernels, so that SW4 need not be linked with OpenMP.
function(add_gpu_adapter target kind)
  list_gpu_kernels(lists ${kind})
  file(CONFIGURE OUTPUT ${target}/kernel_lists.h CONTENT "#define ALL_KERNEL_LISTS(X)${lists}\n")
  add_adapter(${target} gpu ${KERNELS}/registry.c ${PROJECT_SOURCE_DIR}/src/stencil/closure.c ${ARGN})
  set(${target}_WRAPS ${${target}_WRAPS} PARENT_SCOPE)
endfunction()

if(GPU_LANGUAGE)
  gpu_sources(gpu_branch ${ADAPTER_FOLDER}/gpu/branch.hip)
  add_gpu_adapter(gpu_adapter ${GPU_LANGUAGE} ${GPU_KERNEL_OBJECTS} $<TARGET_OBJECTS:gpu_branch>)
  set_target_properties(gpu_adapter PROPERTIES OUTPUT_NAME sw4ck-sw4-gpu)
endif()
