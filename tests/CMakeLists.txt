foreach(folder support sanitizers library pool lang cpu_device runtime opencl cuda cuda_files cuda_libraries device_sort io fuzz cli run check trace tune ship mpi stress workload packaging compatibility python docs)
  add_subdirectory(${folder})
endforeach()

# CTest reads this file before it starts a test, so none touches the user's own caches.
set(environment ${CMAKE_CURRENT_BINARY_DIR}/environment.cmake)
file(WRITE ${environment}
  "set(ENV{XDG_CACHE_HOME} [[${PROJECT_BINARY_DIR}/cache]])\n"
  "set(ENV{SHOAL_CACHE_DIR} [[${PROJECT_BINARY_DIR}/cache/shoal]])\n")
# Up to GCC 13 and Clang 16, LeakSanitizer takes the heap bytes before a loaded library's
# thread-local block for its bounds whenever the block lies 16 bytes into a page, and crashes at
# exit. Without that hook it still scans those blocks, as memory that the loader allocated.
set(suppressions ${CMAKE_CURRENT_SOURCE_DIR}/sanitizers/leaks.supp)
file(APPEND ${environment}
  "set(ENV{LSAN_OPTIONS} [[intercept_tls_get_addr=0:suppressions='${suppressions}']])\n")
get_directory_property(folders SUBDIRECTORIES)
foreach(folder ${CMAKE_CURRENT_SOURCE_DIR} ${folders})
  set_property(DIRECTORY ${folder} APPEND PROPERTY TEST_INCLUDE_FILES ${environment})
endforeach()
