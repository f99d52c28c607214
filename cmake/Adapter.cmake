# libsw4ck-sw4: the adapter for SW4. Sets ADAPTER_WRAPS, the flags that send SW4's calls to it.
#
# It is an archive, since only the link of SW4 itself can give it SW4's own routines. It holds the
# CPU's kernels, so that SW4 needs nothing more when it runs.

set(CURVILINEAR_SYMBOL _Z17curvilinear4sg_ciiiiiiiPdS_S_S_S_S_PiS_S_S_S_S_S_S_ic)
set(CURVILINEAR_WINDOW_SYMBOL _Z18curvilinear4sgwindiiiiiiiiPdS_S_S_S_S_PiS_S_S_S_S_S_S_ic)
set(CARTESIAN_SYMBOL _Z14rhs4th3fort_ciiiiiiiiPiPdS0_S0_S0_S0_S0_S0_dc)
set(STRETCHED_SYMBOL _Z19rhs4th3fortsgstr_ciiiiiiiiPiPdS0_S0_S0_S0_S0_S0_dS0_S0_S0_c)
set(CARTESIAN_WINDOW_SYMBOL _Z11rhs4th3windiiiiiiiPiPdS0_S0_S0_S0_S0_S0_dS0_S0_S0_ciiii)
set(CURVILINEAR_DAMPING_SYMBOL _ZN2EW11addsgd4c_ciEiiiiiiPdS0_S0_S0_S0_S0_S0_S0_S0_S0_S0_d)
set(CARTESIAN_DAMPING_SYMBOL _ZN2EW10addsgd4_ciEiiiiiiPdS0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_S0_d)
foreach(routine CURVILINEAR CURVILINEAR_WINDOW CARTESIAN STRETCHED CARTESIAN_WINDOW
    CURVILINEAR_DAMPING CARTESIAN_DAMPING)
  list(APPEND ADAPTER_WRAPS -Wl,--wrap=${${routine}_SYMBOL})
  string(APPEND symbol_definitions "#define ${routine}_SYMBOL \"${${routine}_SYMBOL}\"\n")
endforeach()
file(CONFIGURE OUTPUT adapter/sw4_symbols.h CONTENT "${symbol_definitions}")

add_registry(adapter_registry FALSE ${VECTOR_WIDTHS})
file(GLOB adapter_sources CONFIGURE_DEPENDS src/library/sw4/*.c)
add_library(adapter STATIC ${adapter_sources} src/library/request.c src/library/status.c
  ${CPU_KERNEL_OBJECTS} $<TARGET_OBJECTS:adapter_registry>)
target_include_directories(adapter PRIVATE ${PROJECT_BINARY_DIR}/adapter)
target_link_libraries(adapter PRIVATE OpenMP::OpenMP_C)
set_target_properties(adapter PROPERTIES OUTPUT_NAME sw4ck-sw4)
