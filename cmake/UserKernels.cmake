# Finds users' kernels: one variant in each file.

set(taken_names fused classic auto)

# Adds the folders' files to USER_CPU_SOURCES and USER_GPU_SOURCES. A C file is compiled for both. A
# C++ file is for the CPU, unless it includes HIP's runtime.
function(find_user_kernels)
  foreach(folder IN LISTS ARGN)
    # The folder's name is not a pattern.
    string(REGEX REPLACE "[][*?]" "[\\0]" pattern "${folder}")
    file(GLOB sources CONFIGURE_DEPENDS "${pattern}/*.c" "${pattern}/*.cpp" "${pattern}/*.cc"
      "${pattern}/*.C" "${pattern}/*.hip")
    if(NOT sources)
      message(FATAL_ERROR "SW4CK_USER_KERNELS: ${folder} is not a folder with a C, C++ or HIP file")
    endif()
    foreach(source IN LISTS sources)
      add_user_kernel("${source}")
    endforeach()
  endforeach()
  return(PROPAGATE taken_names USER_CPU_SOURCES USER_GPU_SOURCES)
endfunction()

function(add_user_kernel source)
  cmake_path(GET source STEM LAST_ONLY name)
  string(TOLOWER "${name}" lower_case)
  if(NOT name MATCHES "^[A-Za-z][A-Za-z0-9_]*$" OR lower_case IN_LIST taken_names)
    list(JOIN taken_names ", " taken_names)
    message(FATAL_ERROR "${source}: a variant's name is a word of letters, digits and underscores, "
      "other than ${taken_names}")
  endif()
  list(APPEND taken_names ${lower_case})
  file(STRINGS "${source}" includes_hip REGEX "^[ \t]*#[ \t]*include *[<\"]hip/hip_runtime.h")
  if(source MATCHES "\\.(c|hip)$" OR includes_hip)
    list(APPEND USER_GPU_SOURCES "${source}")
  endif()
  if(source MATCHES "\\.c$" OR NOT source IN_LIST USER_GPU_SOURCES)
    list(APPEND USER_CPU_SOURCES "${source}")
  endif()
  return(PROPAGATE taken_names USER_CPU_SOURCES USER_GPU_SOURCES)
endfunction()

# Sets `variable` to a file for each source, which compiles it as GPU code.
function(add_gpu_twins variable)
  set(twins "")
  foreach(source IN LISTS ARGN)
    cmake_path(GET source STEM name)
    list(APPEND twins ${PROJECT_BINARY_DIR}/twins/user_${name}.hip)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/twins/user_${name}.hip
      CONTENT "#define ON_GPU\n#include \"${source}\"\n")
  endforeach()
  set(${variable} ${twins} PARENT_SCOPE)
endfunction()

set(SW4CK_USER_KERNELS "" CACHE PATH "A folder of your own kernels, one variant in each file")
find_user_kernels(${PROJECT_SOURCE_DIR}/src/kernels/user ${SW4CK_USER_KERNELS})
