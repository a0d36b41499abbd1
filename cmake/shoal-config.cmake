# find_package(shoal) gives shoal::shoal, the shared library, shoal::static, shoal::command and
# the function shoal_add_kernels.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
# Found through the link /lib, a package in /usr/lib would look for its headers in /include.
get_filename_component(_shoal_folder "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
include("${_shoal_folder}/shoal-targets.cmake")
include("${_shoal_folder}/shoal-kernels.cmake")

# The component mpi adds shoal::mpi and shoal::mpi_static. Only those who ask for it need MPI.
if("mpi" IN_LIST shoal_FIND_COMPONENTS)
  set(shoal_mpi_FOUND FALSE)
  find_package(MPI QUIET COMPONENTS C)
  if(MPI_C_FOUND AND EXISTS "${_shoal_folder}/shoal-mpi-targets.cmake")
    include("${_shoal_folder}/shoal-mpi-targets.cmake")
    set(shoal_mpi_FOUND TRUE)
  elseif(shoal_FIND_REQUIRED_mpi)
    set(shoal_FOUND FALSE)
    set(shoal_NOT_FOUND_MESSAGE
        "The component mpi needs MPI for the language C, and a shoal that was built with MPI")
  endif()
endif()
