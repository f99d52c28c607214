# libsw4ck: the public calls, and the kernels.

add_library(library src/library/apply.c src/library/request.c src/library/status.c ${KERNEL_OBJECTS})
if(GPU_LANGUAGE)
  target_link_libraries(library PRIVATE ${GPU_RUNTIME} stdc++)
endif()
add_library(sw4ck::sw4ck ALIAS library)
target_include_directories(library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(library PRIVATE ${OpenMP_C_LIBRARIES} m)
# GPU compilers make every kernel visible, whatever the preset.
target_link_options(library PRIVATE LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)
set_target_properties(library PROPERTIES OUTPUT_NAME sw4ck EXPORT_NAME sw4ck VERSION
  ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINKER_LANGUAGE ${LINK_LANGUAGE} PUBLIC_HEADER
  src/sw4ck.h)
