foreach(name merge search segments)
  shoal_add_test(${name} SOURCES ${name}.c LIBRARIES shoal_test_support)
endforeach()
