# These run on the first OpenCL device, which OCL_ICD_VENDORS can choose.
add_custom_target(opencl_tests)
if(CMAKE_CROSSCOMPILING)
  shoal_skip_test(opencl "it needs a native build")
  return()
endif()

set(names absent logs device)
find_package(OpenCL QUIET)
if(OpenCL_FOUND)
  list(APPEND names declarations wrapping)
else()
  foreach(name declarations wrapping)
    shoal_skip_test(opencl_${name} "it needs the OpenCL headers of ocl-icd-opencl-dev")
  endforeach()
endif()

foreach(name ${names})
  shoal_add_test(opencl_${name} SOURCES ${name}.c LIBRARIES shoal_test_support)
  add_dependencies(opencl_tests test_opencl_${name})
endforeach()
if(OpenCL_FOUND)
  foreach(name declarations wrapping)
    target_link_libraries(test_opencl_${name} PRIVATE OpenCL::OpenCL)
    target_compile_definitions(test_opencl_${name} PRIVATE
      CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_2_APIS)
  endforeach()
endif()
add_test(NAME opencl_idioms COMMAND test_lang_idioms opencl)
add_dependencies(opencl_tests test_lang_idioms)

list(TRANSFORM names PREPEND opencl_)
set_tests_properties(${names} opencl_idioms PROPERTIES
  LABELS opencl SKIP_REGULAR_EXPRESSION SKIPPED:)
