# Besides the real program, tests use more builds of it: one under AddressSanitizer and UBSan, with
# the GPU emulated on the host, and one each with faults planted in the CPU's and the GPU's kernels.

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_package(Python3 REQUIRED)
find_program(PYTEST NAMES pytest-3 pytest REQUIRED)
set(SOURCE ${PROJECT_SOURCE_DIR}/src)
add_compile_definitions(DATA_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/data")

function(unit_test name)
  add_executable(test_${name} ${ARGN})
  target_link_libraries(test_${name} PRIVATE PkgConfig::CMOCKA OpenMP::OpenMP_C m)
  add_test(NAME ${name} COMMAND test_${name})
  # The stack that this check substitutes is not aligned for AVX-512.
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
    "ASAN_OPTIONS=detect_stack_use_after_return=0;OMP_WAIT_POLICY=passive")
endfunction()

# Sanitizers would change the library's stack. The reference runs under them in its own test alone.
set(cases unit/arrays.c ${SOURCE}/problem/tables.c)
add_library(quick_reference OBJECT ${SOURCE}/reference/operator.c)
unit_test(caller unit/test_caller.c ${cases} $<TARGET_OBJECTS:quick_reference>
  ${SOURCE}/stencil/closure.c)
target_link_libraries(test_caller PRIVATE library)

add_subdirectory(mutants)

# AddressSanitizer finds what UBSan's two slowest checks would.
set(sanitizers -fsanitize=address,undefined -fno-sanitize=null,object-size -fno-sanitize-recover=all)
add_compile_options(${sanitizers} -O1 -g1)
add_link_options(${sanitizers})
add_compile_definitions(SW4CK_GPU)
add_kernels(checked_kernels checked EMULATED ${VECTOR_WIDTHS})

function(emulated_sources target)
  add_library(${target} OBJECT ${ARGN})
  set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CXX)
  target_include_directories(${target} PRIVATE emulator)
  target_compile_definitions(${target} PRIVATE SW4CK_ARCHITECTURES="emulated")
endfunction()
# Users' GPU sources, in the syntax of the host's compiler.
function(translated_sources target)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source STEM name)
    cmake_path(GET source PARENT_PATH folder)
    set(translated ${CMAKE_CURRENT_BINARY_DIR}/translated_${name}.cpp)
    add_custom_command(OUTPUT ${translated} DEPENDS emulator/translate.py ${source} VERBATIM
      COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/emulator/translate.py ${source}
        ${translated})
    set_source_files_properties(${translated} PROPERTIES INCLUDE_DIRECTORIES ${folder})
    list(APPEND all ${translated})
  endforeach()
  emulated_sources(${target} ${all})
endfunction()
translated_sources(emulated_users ${USER_GPU_SOURCES})

list(FILTER GPU_KERNEL_SOURCES EXCLUDE REGEX "/(fused|tables).hip")
set(faultable gpu/fused.hip gpu/tables.hip gpu/pipeline/pipeline.hip)
list(TRANSFORM faultable PREPEND ${KERNELS}/ OUTPUT_VARIABLE fused_sources)
emulated_sources(emulated_fused ${fused_sources})
set(emulator emulator/fibers.cpp emulator/runtime.cpp emulator/tma.cpp)
emulated_sources(emulated_kernels ${GPU_KERNEL_SOURCES} ${emulator})
add_executable(pipeline unit/pipeline.cpp ${emulator})
target_include_directories(pipeline PRIVATE emulator)
emulated_sources(emulated_program ${GPU_PROGRAM_SOURCES})

list(FILTER PROGRAM_SOURCES EXCLUDE REGEX /reference/operator.c)

add_library(checked_program OBJECT ${PROGRAM_SOURCES} emulator/no_resources.c)
target_link_libraries(checked_program PUBLIC program_libraries)

set(planted ${CMAKE_CURRENT_BINARY_DIR}/planted-gpu)
file(GLOB_RECURSE gpu_files ${KERNELS}/gpu/*)
list(TRANSFORM faultable PREPEND ${planted}/kernels/ OUTPUT_VARIABLE planted_sources)
add_custom_command(OUTPUT ${planted_sources} DEPENDS mutants/gpu_faults.py ${gpu_files}
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/mutants/gpu_faults.py ${SOURCE} ${planted})
emulated_sources(emulated_mutated ${planted_sources})
target_include_directories(emulated_mutated BEFORE PRIVATE ${planted} mutants)

function(emulated_program name fused)
  add_executable(${name} ${checked_kernels})
  target_link_libraries(${name} PRIVATE checked_program ${fused} emulated_kernels emulated_users emulated_program
    quick_reference)
  set_target_properties(${name} PROPERTIES ENABLE_EXPORTS ON) # for EMULATED_SPILLING
endfunction()
emulated_program(sw4ck-emulated emulated_fused)
emulated_program(sw4ck-emulated-mutated emulated_mutated)

# The emulated program once more, with kernels from two more folders. A build that was given
# folders of its own may have those names already.
block()
  if(NOT SW4CK_USER_KERNELS)
    set(usual_sources ${USER_GPU_SOURCES})
    find_user_kernels(${PROJECT_SOURCE_DIR}/examples/kernels ${CMAKE_CURRENT_SOURCE_DIR}/user_kernels)
    add_registry(own_registry EMULATED ${VECTOR_WIDTHS})
    list(REMOVE_ITEM USER_GPU_SOURCES ${usual_sources})
    translated_sources(emulated_own ${USER_GPU_SOURCES})
    list(TRANSFORM checked_kernels REPLACE checked_registry own_registry)
    emulated_program(sw4ck-emulated-own "emulated_fused;emulated_own")
  endif()
endblock()

# The GPU branch's adapter, linked into a stand-in for SW4 by the flags that SW4 would get.
emulated_sources(emulated_branch ${ADAPTER_FOLDER}/gpu/branch.hip)
add_gpu_adapter(emulated_adapter EMULATED $<TARGET_OBJECTS:emulated_branch>
  $<TARGET_OBJECTS:emulated_fused> $<TARGET_OBJECTS:emulated_kernels>)
foreach(branch GPU MASTER)
  string(TOLOWER sw4-${branch}-emulated name)
  add_executable(${name} sw4_stand_in/caller.cpp sw4_stand_in/routines.cpp)
  target_compile_definitions(${name} PRIVATE ${branch}_BRANCH)
  target_link_libraries(${name} PRIVATE ${emulated_adapter_WRAPS} emulated_adapter)
endforeach()

add_library(checked_cases OBJECT ${cases})
target_link_libraries(checked_cases PRIVATE PkgConfig::CMOCKA)
set(kernels $<TARGET_OBJECTS:checked_cases> $<TARGET_OBJECTS:quick_reference> ${checked_kernels}
  $<TARGET_OBJECTS:emulated_fused> $<TARGET_OBJECTS:emulated_kernels>
  $<TARGET_OBJECTS:emulated_users>)
unit_test(kernels unit/test_kernels.c ${kernels})
unit_test(library unit/test_library.c ${SOURCE}/library/apply.c ${SOURCE}/library/request.c
  ${SOURCE}/library/status.c ${kernels})
unit_test(step_loops unit/test_step_loops.c ${kernels})
unit_test(reference_operator unit/test_reference.c $<TARGET_OBJECTS:checked_cases>
  ${SOURCE}/reference/operator.c ${SOURCE}/stencil/closure.c)
unit_test(machine unit/test_machine.c ${SOURCE}/domain/split.c ${SOURCE}/device/host_memory.c
  ${SOURCE}/bench/sample.c ${SOURCE}/device/targets.c)
unit_test(operations unit/test_operations.cpp)

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cli cli/test_*.py)
foreach(module IN LISTS modules)
  string(REGEX REPLACE "test_(.*).py" "\\1" name ${module})
  add_test(NAME ${name} COMMAND ${PYTEST} -q -rs -p no:cacheprovider
    ${CMAKE_CURRENT_SOURCE_DIR}/cli/${module})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT SW4CK_BUILD=${PROJECT_BINARY_DIR}
    SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in")
endforeach()

# The longest start first, so that no core waits at the end.
set_tests_properties(kernels reference ranks waves verdict PROPERTIES COST 10)

# With clang: cmake --build . --target fuzz_deck fuzz_resources
file(GLOB deck_sources ${SOURCE}/deck/*.c)
file(GLOB_RECURSE resource_sources ${SOURCE}/resources/*.c)
file(GLOB base_sources ${SOURCE}/base/*.c)
add_executable(fuzz_deck EXCLUDE_FROM_ALL fuzz/fuzz_deck.c ${deck_sources}
  ${SOURCE}/domain/split.c ${SOURCE}/problem/earth.c)
add_executable(fuzz_resources EXCLUDE_FROM_ALL fuzz/fuzz_resources.c ${resource_sources}
  ${SOURCE}/device/targets.c ${SOURCE}/report/resource_text.c ${SOURCE}/report/table.c
  ${SOURCE}/report/resource_columns.c ${SOURCE}/report/place_text.c ${SOURCE}/report/side_by_side.c
  emulator/no_resources.c)
foreach(fuzzer fuzz_deck fuzz_resources)
  target_sources(${fuzzer} PRIVATE ${base_sources} ${KERNEL_OBJECTS})
  target_compile_options(${fuzzer} PRIVATE -fsanitize=fuzzer -USW4CK_GPU)
  target_link_libraries(${fuzzer} PRIVATE program_libraries stdc++ -fsanitize=fuzzer)
endforeach()

# clang-tidy would check a file once for each target that compiles it.
set_target_properties(program_objects fuzz_deck fuzz_resources PROPERTIES
  EXPORT_COMPILE_COMMANDS OFF)
