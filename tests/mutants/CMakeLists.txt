# sw4ck-mutated: the program, with every fault of faults.py compiled in and FAULT choosing one.

set(planted ${CMAKE_CURRENT_BINARY_DIR}/planted)
file(GLOB headers ${SOURCE}/stencil/*.h ${KERNELS}/cpu/*.h)
add_custom_command(OUTPUT planted.stamp DEPENDS faults.py ${headers}
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/faults.py ${SOURCE} ${planted}
  COMMAND ${CMAKE_COMMAND} -E touch planted.stamp)
add_custom_target(plant_faults DEPENDS planted.stamp)

include_directories(BEFORE ${planted} ${CMAKE_CURRENT_SOURCE_DIR})
add_compile_options(-O1)
add_kernels(mutated_kernels mutated FALSE "simd128 2")
add_dependencies(mutated_simd128 plant_faults)
add_dependencies(mutated_registry plant_faults)
set_source_files_properties(${KERNELS}/cpu/kernels.c PROPERTIES OBJECT_DEPENDS
  ${CMAKE_CURRENT_BINARY_DIR}/planted.stamp)

add_executable(sw4ck-mutated ${mutated_kernels} switch.c ../emulator/no_resources.c)
target_link_libraries(sw4ck-mutated PRIVATE program_objects)
target_link_options(sw4ck-mutated PRIVATE
  LINKER:--wrap=halo_receive,--wrap=probe_on_cpu,--wrap=sw4ck_import_closure
  LINKER:--defsym=sw4ck_cpu_loops_4=sw4ck_cpu_loops_2,--defsym=sw4ck_cpu_loops_8=sw4ck_cpu_loops_2)
set_target_properties(sw4ck-mutated PROPERTIES LINKER_LANGUAGE CXX)
