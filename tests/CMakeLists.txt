foreach(folder support library pool io cli workload packaging)
  add_subdirectory(${folder})
endforeach()
