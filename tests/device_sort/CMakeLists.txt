add_library(device_sort_support STATIC compare.c)
target_include_directories(device_sort_support SYSTEM PRIVATE ${CMOCKA_INCLUDE_DIR})
target_link_libraries(device_sort_support PUBLIC shoal_test_support)

add_custom_target(device_sort_tests)
foreach(name cpu host shapes)
  shoal_add_test_program(device_sort_${name} SOURCES ${name}.c LIBRARIES device_sort_support)
  add_dependencies(device_sort_tests test_device_sort_${name})
endforeach()
add_test(NAME device_sort_cpu COMMAND test_device_sort_cpu)
add_test(NAME device_sort_host COMMAND test_device_sort_host)
set_tests_properties(device_sort_host PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED:)
if(NOT SHOAL_SANITIZE)
  # Its time goes to kernels, which the sanitizers don't see.
  add_test(NAME device_sort_shapes COMMAND test_device_sort_shapes cpu)
endif()

# Every shape and key width takes minutes to compile, so `make test-sort-kernels` is apart.
set(every_shape COMMAND test_device_sort_shapes cpu all COMMAND test_device_sort_shapes opencl all)
if(TARGET test_cuda_sorts)
  list(APPEND every_shape COMMAND ${CMAKE_COMMAND} -E env SHOAL_NVRTC=${SHOAL_NVRTC_LIBRARY}
                          $<TARGET_FILE:test_cuda_sorts> all)
endif()
add_custom_target(sort_kernel_tests ${every_shape} USES_TERMINAL)
