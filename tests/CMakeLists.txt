foreach(folder support library pool lang cpu_device runtime opencl cuda cuda_files device_sort io fuzz cli run check trace tune ship mpi stress workload packaging compatibility python docs)
  add_subdirectory(${folder})
endforeach()

# CTest reads this file before it starts a test, so none touches the user's own caches.
set(environment ${CMAKE_CURRENT_BINARY_DIR}/environment.cmake)
file(WRITE ${environment}
  "set(ENV{XDG_CACHE_HOME} [[${PROJECT_BINARY_DIR}/cache]])\n"
  "set(ENV{SHOAL_CACHE_DIR} [[${PROJECT_BINARY_DIR}/cache/shoal]])\n")
get_directory_property(folders SUBDIRECTORIES)
foreach(folder ${CMAKE_CURRENT_SOURCE_DIR} ${folders})
  set_property(DIRECTORY ${folder} APPEND PROPERTY TEST_INCLUDE_FILES ${environment})
endforeach()
