foreach(folder support library pool cpu_device io cli workload packaging)
  add_subdirectory(${folder})
endforeach()
