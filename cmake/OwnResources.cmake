# Makes embedded_resources.c, from which the program knows its own kernels' registers and spills.

set(records ${PROJECT_BINARY_DIR}/own_resources.json)
if(GPU_LANGUAGE)
  # The figures are read from linked code, since with -fgpu-rdc objects have none.
  add_library(linked_gpu_code MODULE ${gpu_objects})
  set_target_properties(linked_gpu_code PROPERTIES LINKER_LANGUAGE ${GPU_LANGUAGE})
  add_library(program_parts STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:program_objects>)
  add_executable(tabulate cmake/tabulate.c)
  target_link_libraries(tabulate PRIVATE program_parts PkgConfig::PLUMBING stdc++ m)
  add_custom_command(OUTPUT ${records} DEPENDS tabulate linked_gpu_code VERBATIM
    COMMAND ${CMAKE_COMMAND} -E env SW4CK_TOOLS=${LLVM_TOOLS} $<TARGET_FILE:tabulate>
      $<TARGET_FILE:linked_gpu_code> ${records})
else()
  file(CONFIGURE OUTPUT ${records} CONTENT "")
endif()
file(CONFIGURE OUTPUT embedded_resources.c CONTENT [[
// The word __TIME__ makes ccache preprocess this file, and so see that the embedded one has changed.
const char embedded_resources[] = {
#embed "own_resources.json" suffix(,)
  '\n', 0};
]])
set_source_files_properties(${PROJECT_BINARY_DIR}/embedded_resources.c PROPERTIES
  OBJECT_DEPENDS ${records})
