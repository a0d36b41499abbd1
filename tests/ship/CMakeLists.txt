if(CMAKE_VERSION VERSION_LESS 3.20)
  shoal_skip_test(ship "it needs CMake 3.20")
  return()
endif()

# Tools that read compile_commands.json would not find the generated files before a build.
add_library(ship_images STATIC)
set_target_properties(ship_images PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
set(targets "")
if(SHOAL_SANITIZE OR CMAKE_CROSSCOMPILING) # NVRTC leaks, or is of another architecture
  set(targets TARGETS cpu)
endif()
shoal_add_kernels(ship_images kernels.cu BLOCKS 8,8 ${targets})
if(CMAKE_CROSSCOMPILING) # whose compiler may be for C alone
  target_compile_definitions(ship_images INTERFACE WITHOUT_TEMPLATES)
else()
  shoal_add_kernels(ship_images templates.cu KERNELS "sums::total<int, 3>" ${targets})
endif()

add_executable(ship_customer main.c)
target_link_libraries(ship_customer PRIVATE ship_images shoal::static)
foreach(isa scalar avx2 avx512)
  add_test(NAME ship_${isa} COMMAND ship_customer)
  set_tests_properties(ship_${isa} PROPERTIES
    ENVIRONMENT SHOAL_ISA=${isa} FAIL_REGULAR_EXPRESSION "no code" LABELS ship)
endforeach()

shoal_add_test(ship_calls SOURCES calls.c LIBRARIES ship_images shoal_test_support)
target_compile_definitions(test_ship_calls PRIVATE KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu")

get_target_property(has_ptx shoal_objects SHOAL_HAS_PTX)
if(has_ptx AND TARGET cuda_stand_in)
  shoal_add_test(ship_cuda SOURCES cuda.c LIBRARIES ship_images shoal_test_support cuda_stand_in)
else()
  shoal_skip_test(ship_cuda "it needs the CUDA toolkit, and a native build without sanitizers")
endif()

if(SHOAL_SANITIZE)
  shoal_skip_test(ship_command "it needs a build without sanitizers")
else()
  shoal_add_pytest(ship_command SHOAL_BUILD=${PROJECT_BINARY_DIR} CC=${CMAKE_C_COMPILER}
                   PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/packaging)
endif()
