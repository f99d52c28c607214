# The sw4ck program. Sets PROGRAM_SOURCES and GPU_PROGRAM_SOURCES for the tests.

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS C)
find_package(PkgConfig REQUIRED)
pkg_check_modules(PLUMBING IMPORTED_TARGET inih jansson libelf liblz4 libzstd)
if(NOT PLUMBING_FOUND)
  message(FATAL_ERROR "The program needs inih, Jansson, libelf, LZ4 and Zstandard. Install them "
    "with one of\n"
    "  apt-get install libinih-dev libjansson-dev libelf-dev liblz4-dev libzstd-dev\n"
    "  dnf install inih-devel jansson-devel elfutils-libelf-devel lz4-devel libzstd-devel\n"
    "  spack install libinih jansson elfutils lz4 zstd\n"
    "and, if they are not in a system folder, name theirs in CMAKE_PREFIX_PATH. "
    "-DENABLE_PROGRAM=OFF builds the library alone, which needs none of them.")
endif()

function(c_string variable text)
  string(STRIP "${text}" text)
  string(REGEX REPLACE "([\\\"])" "\\\\\\1" text "${text}")
  string(REPLACE ";" " " text "${text}")
  if(text)
    set(${variable} "\"${text}\"" PARENT_SCOPE)
  else()
    set(${variable} NULL PARENT_SCOPE)
  endif()
endfunction()

function(describe_build)
  if(EXISTS ${PROJECT_SOURCE_DIR}/.git/logs/HEAD)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS .git/logs/HEAD)
  endif()
  execute_process(COMMAND git --git-dir=.git describe --always --dirty WORKING_DIRECTORY
    ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE commit ERROR_QUIET)
  string(TOUPPER ${CMAKE_BUILD_TYPE} type)
  c_string(COMMIT "${commit}")
  c_string(C_COMPILER "${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")
  c_string(C_FLAGS "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${type}} ${HOST_FLAGS}")
  c_string(GPU_COMPILER
    "${CMAKE_${GPU_LANGUAGE}_COMPILER_ID} ${CMAKE_${GPU_LANGUAGE}_COMPILER_VERSION}")
  c_string(GPU_FLAGS
    "${CMAKE_${GPU_LANGUAGE}_FLAGS} ${CMAKE_${GPU_LANGUAGE}_FLAGS_${type}} ${GPU_FLAGS}")
  foreach(architecture IN LISTS CMAKE_SYSTEM_PROCESSOR GPU_ARCHITECTURES)
    string(APPEND ARCHITECTURE_FORMAT s)
    string(APPEND ARCHITECTURE_LIST ", \"${architecture}\"")
  endforeach()
  configure_file(src/report/build.c.in build.c @ONLY)
endfunction()
describe_build()

set(PROGRAM_SOURCES base bench cli deck device domain problem reference report resources wave)
list(TRANSFORM PROGRAM_SOURCES REPLACE "(.+)" "src/\\1/*.c")
file(GLOB_RECURSE PROGRAM_SOURCES CONFIGURE_DEPENDS ${PROGRAM_SOURCES})
list(APPEND PROGRAM_SOURCES ${PROJECT_BINARY_DIR}/build.c)

# Files of passes are compiled a second time, for the GPU.
set(GPU_PROGRAM_SOURCES src/device/gpu_device.hip src/bench/probes/gpu_kernels.hip)
list(TRANSFORM GPU_PROGRAM_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB_RECURSE pass_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src src/*_passes.c)
list(TRANSFORM pass_sources REPLACE "(.+)" "#include \"\\1\"\n")
string(JOIN "" pass_includes ${pass_sources})
file(CONFIGURE OUTPUT passes.hip CONTENT "${pass_includes}")
list(APPEND GPU_PROGRAM_SOURCES ${PROJECT_BINARY_DIR}/passes.hip)

add_library(program_libraries INTERFACE)
target_link_libraries(program_libraries INTERFACE MPI::MPI_C OpenMP::OpenMP_C PkgConfig::PLUMBING m)

add_library(program_objects OBJECT ${PROGRAM_SOURCES})
target_link_libraries(program_objects PUBLIC program_libraries)
add_executable(sw4ck ${KERNEL_OBJECTS} ${PROJECT_BINARY_DIR}/embedded_resources.c)
target_link_libraries(sw4ck PRIVATE program_objects)
# C++ for its runtime, which turns other people's kernel names into readable ones.
set_target_properties(sw4ck PROPERTIES LINKER_LANGUAGE ${LINK_LANGUAGE})
configure_file(inputs/sw4ck.in sw4ck.in COPYONLY)


if(GPU_LANGUAGE)
  gpu_sources(gpu_program ${GPU_PROGRAM_SOURCES})
  set(gpu_objects ${GPU_KERNEL_OBJECTS} $<TARGET_OBJECTS:gpu_program>)
  target_sources(sw4ck PRIVATE $<TARGET_OBJECTS:gpu_program>)
  target_link_libraries(sw4ck PRIVATE ${GPU_RUNTIME} ${CMAKE_DL_LIBS})
  if(ROCTX_LIBRARY AND ROCTX_INCLUDE)
    target_compile_definitions(gpu_program PRIVATE SW4CK_ROCTX)
    target_include_directories(gpu_program PRIVATE ${ROCTX_INCLUDE})
    target_link_libraries(sw4ck PRIVATE ${ROCTX_LIBRARY})
  endif()
  if(ENABLE_SPILL_WARNS)
    add_custom_command(TARGET sw4ck POST_BUILD COMMAND sw4ck resources --warn)
  endif()
endif()
include(${CMAKE_CURRENT_LIST_DIR}/OwnResources.cmake)
