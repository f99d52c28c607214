# What `cmake --install` and CPack deliver.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/sw4ck)

# Installed binaries still find the MPI and GPU runtime that they were built with.
set_target_properties(library PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS library EXPORT sw4ck)
install(EXPORT sw4ck NAMESPACE sw4ck:: FILE sw4ck-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(sw4ck-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/sw4ck-config-version.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(JOIN " " dependencies ${OpenMP_C_LIBRARIES} ${GPU_RUNTIME} -lstdc++ -lm)
if(BUILD_SHARED_LIBS)
  set(dependencies "\nLibs.private: ${dependencies}")
endif()
file(CONFIGURE OUTPUT sw4ck.pc @ONLY CONTENT [[
prefix=${pcfiledir}/@to_prefix@

Name: sw4ck
Description: @PROJECT_DESCRIPTION@
Version: @PROJECT_VERSION@
Cflags: -I${prefix}/@CMAKE_INSTALL_INCLUDEDIR@
Libs: -L${prefix}/@CMAKE_INSTALL_LIBDIR@ -lsw4ck @dependencies@
]])
install(FILES ${PROJECT_BINARY_DIR}/sw4ck.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

function(install_adapter target branch)
  get_target_property(name ${target} OUTPUT_NAME)
  install(TARGETS ${target})
  string(JOIN " " adapter_flags ${${target}_WRAPS} -l${name} ${ARGN} -lm)
  file(CONFIGURE OUTPUT ${name}.pc @ONLY CONTENT [[
prefix=${pcfiledir}/@to_prefix@

Name: @name@
Description: Puts sw4ck's kernels in the place of those of SW4's @branch@ branch, at its link
Version: @PROJECT_VERSION@
Libs: -L${prefix}/@CMAKE_INSTALL_LIBDIR@ @adapter_flags@
]])
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
install_adapter(adapter master ${OpenMP_C_LIBRARIES})
if(GPU_LANGUAGE)
  install_adapter(gpu_adapter raja ${GPU_RUNTIME} -lstdc++)
endif()

if(ENABLE_PROGRAM)
  set_target_properties(sw4ck PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS sw4ck)
  install(DIRECTORY inputs tools DESTINATION ${CMAKE_INSTALL_DATADIR}/sw4ck USE_SOURCE_PERMISSIONS
    PATTERN __pycache__ EXCLUDE)
  install(FILES docs/sw4ck.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
install(DIRECTORY docs examples packaging DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN sw4ck.1 EXCLUDE
  PATTERN __pycache__ EXCLUDE)
install(FILES README.md CHANGELOG.md INSTALL.txt LICENSE CITATION.cff
  DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_CONTACT "The sw4ck developers")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3-matplotlib")
include(CPack)
