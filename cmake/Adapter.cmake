# libsw4ck-sw4: the adapter for SW4. Sets ADAPTER_WRAPS, the flags that send SW4's calls to it.
#
# It is an archive, since only the link of SW4 itself can give it SW4's own routines. It holds the
# CPU's kernels, so that SW4 needs nothing more when it runs.

set(sw4_routines
  "CURVILINEAR _Z17curvilinear4sg_ciiiiiiiPdS_S_S_S_S_PiS_S_S_S_S_S_S_ic"
  "CURVILINEAR_WINDOW _Z18curvilinear4sgwindiiiiiiiiPdS_S_S_S_S_PiS_S_S_S_S_S_S_ic"
  "CARTESIAN _Z14rhs4th3fort_ciiiiiiiiPiPdS0_S0_S0_S0_S0_S0_dc"
  "STRETCHED _Z19rhs4th3fortsgstr_ciiiiiiiiPiPdS0_S0_S0_S0_S0_S0_dS0_S0_S0_c"
  "CARTESIAN_WINDOW _Z11rhs4th3windiiiiiiiPiPdS0_S0_S0_S0_S0_S0_dS0_S0_S0_ciiii"
  "CURVILINEAR_DAMPING _ZN2EW11addsgd4c_ciEiiiiiiPdS0_S0_S0_S0_S0_S0_S0_S0_S0_S0_d"
  "CARTESIAN_DAMPING _ZN2EW10addsgd4_ciEiiiiiiPdS0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_d"
  "PREDICTOR _Z11predfort_ciiiiiiiPdS_S_S_S_S_d"
  "CORRECTOR _Z11corrfort_ciiiiiiiPdS_S_S_d"
  "ACCELERATION _Z12dpdmtfort_ciiiiiiiPdS_S_S_d"
  "MEMORY_PREDICTOR _Z19memvar_pred_fort_ciiiiiiiPdS_S_ddi"
  "MEMORY_CORRECTOR _Z19memvar_corr_fort_ciiiiiiiPdS_S_S_S_ddi"
  "MEMORY_ACCELERATION _Z15dpdmtfortatt_ciiiiiiiPdS_S_d")
foreach(routine IN LISTS sw4_routines)
  separate_arguments(routine)
  list(POP_FRONT routine name symbol)
  list(APPEND ADAPTER_WRAPS -Wl,--wrap=${symbol})
  string(APPEND symbol_definitions "#define ${name}_SYMBOL \"${symbol}\"\n")
endforeach()
# The start-up check must be linked even if SW4 has none of the routines. With link-time
# optimisation, the compiler would bind SW4's calls before the linker could redirect them.
list(APPEND ADAPTER_WRAPS -Wl,--undefined=sw4ck_check_host_program -fno-lto
  -Wl,--wrap=omp_get_thread_num,--wrap=__kmpc_for_static_fini)
file(CONFIGURE OUTPUT adapter/sw4_symbols.h CONTENT "${symbol_definitions}")

add_registry(adapter_registry FALSE ${VECTOR_WIDTHS})
file(GLOB adapter_sources CONFIGURE_DEPENDS src/library/sw4/*.c)
add_library(adapter STATIC ${adapter_sources} src/library/request.c src/library/status.c
  ${CPU_KERNEL_OBJECTS} $<TARGET_OBJECTS:adapter_registry>)
target_include_directories(adapter PRIVATE ${PROJECT_BINARY_DIR}/adapter)
target_link_libraries(adapter PRIVATE OpenMP::OpenMP_C)
set_target_properties(adapter PROPERTIES OUTPUT_NAME sw4ck-sw4)
