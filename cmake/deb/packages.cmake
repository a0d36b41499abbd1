# What CPack makes: the Debian package shoal, and shoal-mpi apart, so that only its users need MPI.
set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_VERSION ${SHOAL_VERSION})
set(CPACK_PACKAGE_VENDOR "The shoal authors")
set(CPACK_PACKAGE_CONTACT ${CPACK_PACKAGE_VENDOR})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/layout.cmake)
# Told of Makefiles, CPack would first build every target, the tests included.
set(CPACK_CMAKE_GENERATOR Ninja)

set(CPACK_DEB_COMPONENT_INSTALL ON)
# Left to find a lone component itself, CPack would ignore the settings that are made for it.
get_cmake_property(CPACK_COMPONENTS_ALL COMPONENTS)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${PROJECT_BINARY_DIR}/src)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY >=)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/triggers)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_UNSPECIFIED_PACKAGE_NAME shoal)
set(CPACK_DEBIAN_UNSPECIFIED_PACKAGE_RECOMMENDS "g++ | c++-compiler")
set(CPACK_DEBIAN_UNSPECIFIED_PACKAGE_SUGGESTS
    "pkg-config, ocl-icd-libopencl1 | libopencl1, pocl-opencl-icd | opencl-icd")
set(CPACK_DEBIAN_UNSPECIFIED_DESCRIPTION [[fast stable sorting, and portable kernels, for C
A stable sort that gives the same bytes on every device and thread count,
and kernels that are written once and run on CPU threads, OpenCL or CUDA.

This package has the libraries, their headers, the manual, and the shoal
command, which sorts tables and arrays, and runs, checks, profiles and tunes
kernels. Kernels need a compiler to run on the CPU; sorts do not.]])

set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "shoal (= ${SHOAL_VERSION})")
set(CPACK_DEBIAN_MPI_PACKAGE_RECOMMENDS mpi-default-bin)
set(CPACK_DEBIAN_MPI_PACKAGE_SUGGESTS mpi-default-dev)
set(CPACK_DEBIAN_MPI_DESCRIPTION [[stable sorting over the ranks of an MPI job
This package has the library libshoal_mpi, its header, and the shoal-mpi
command, which sorts one file with many processes.]])

include(CPack)
