# libshoal_mpi and the shoal-mpi command, where MPI has been found.
add_library(shoal_mpi_objects OBJECT cuts.c exchange.c failure.c merge.c pages.c sort.c)
target_include_directories(shoal_mpi_objects PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(shoal_mpi_objects PRIVATE MPI::MPI_C)
set_target_properties(shoal_mpi_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

add_library(shoal_mpi_static STATIC $<TARGET_OBJECTS:shoal_mpi_objects>)
add_library(shoal::mpi_static ALIAS shoal_mpi_static)
set_target_properties(shoal_mpi_static PROPERTIES OUTPUT_NAME shoal_mpi EXPORT_NAME mpi_static)
target_link_libraries(shoal_mpi_static PUBLIC shoal_static MPI::MPI_C)

add_library(shoal_mpi_shared SHARED $<TARGET_OBJECTS:shoal_mpi_objects>)
set_target_properties(shoal_mpi_shared PROPERTIES
  OUTPUT_NAME shoal_mpi EXPORT_NAME mpi VERSION ${SHOAL_VERSION} SOVERSION ${SHOAL_VERSION_MAJOR}
  INSTALL_RPATH $ORIGIN) # a program's own run path doesn't serve its libraries' needs
target_link_libraries(shoal_mpi_shared PUBLIC shoal_shared MPI::MPI_C)
shoal_use_version_script(shoal_mpi_shared libshoal_mpi.map)

if(NOT CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  if(BUILD_SHARED_LIBS)
    add_library(shoal::mpi ALIAS shoal_mpi_shared)
  else()
    add_library(shoal::mpi ALIAS shoal_mpi_static)
  endif()
  return()
endif()

add_executable(shoal_mpi_cli
  command/file.c command/main.c command/ranks.c command/sort.c
  ../cli/arguments.c ../cli/diagnostics.c)
target_link_libraries(shoal_mpi_cli PRIVATE shoal_io shoal_mpi_static)
set_target_properties(shoal_mpi_cli PROPERTIES
  OUTPUT_NAME shoal-mpi RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
shoal_embed(shoal_mpi_cli help_text command/help.txt)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME mpi)
# The help comes from its file, since the command starts MPI, which may fail where it is built.
shoal_add_manual(shoal_mpi_cli shoal-mpi ${CMAKE_CURRENT_SOURCE_DIR}/command/help.txt)

# For `make`, which builds by name and doesn't know whether there is MPI.
add_dependencies(shoal_mpi shoal_mpi_cli shoal_mpi_shared)
