# What `cmake --install` installs. No file names the prefix, so the result can be moved.
include(CMakePackageConfigHelpers)

install(TARGETS shoal_shared shoal_static EXPORT shoal-targets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
set_target_properties(shoal_cli PROPERTIES EXPORT_NAME command)
install(TARGETS shoal_cli EXPORT shoal-targets)
install(DIRECTORY include/shoal TYPE INCLUDE PATTERN mpi.h EXCLUDE)
install(FILES LICENSE README.md CONTRIBUTING.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/shoal)
write_basic_package_version_file(shoal-config-version.cmake
  VERSION ${SHOAL_VERSION} COMPATIBILITY SameMajorVersion)
install(EXPORT shoal-targets NAMESPACE shoal:: DESTINATION ${package_folder})
install(FILES cmake/shoal-config.cmake cmake/shoal-kernels.cmake
              ${PROJECT_BINARY_DIR}/shoal-config-version.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" pc_to_prefix ${pc_to_prefix})
file(RELATIVE_PATH prefix_to_lib ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH prefix_to_include ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE pc_dl_flags)
configure_file(cmake/shoal.pc.in shoal.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/shoal.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(TARGET shoal_mpi_shared)
  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME mpi)
  install(TARGETS shoal_mpi_shared shoal_mpi_static EXPORT shoal-mpi-targets)
  install(TARGETS shoal_mpi_cli)
  install(FILES include/shoal/mpi.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/shoal)
  install(EXPORT shoal-mpi-targets NAMESPACE shoal:: DESTINATION ${package_folder})
  configure_file(cmake/shoal-mpi.pc.in shoal-mpi.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/shoal-mpi.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME Unspecified)
endif()
