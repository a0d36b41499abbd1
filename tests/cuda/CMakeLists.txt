# CUDA without a GPU: real NVRTC, and a stand-in for the driver.
set(toolkit_hints ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda)
find_path(SHOAL_CUDA_INCLUDE_DIR nvrtc.h HINTS ${toolkit_hints} PATH_SUFFIXES include)
find_library(SHOAL_NVRTC_LIBRARY nvrtc HINTS ${toolkit_hints} PATH_SUFFIXES lib64 lib)

set(names declarations discovery calls kernels sorts)
if(CMAKE_CROSSCOMPILING OR NOT SHOAL_NVRTC_LIBRARY OR NOT EXISTS ${SHOAL_CUDA_INCLUDE_DIR}/cuda.h)
  foreach(name ${names})
    shoal_skip_test(cuda_${name} "it needs a native build and the CUDA toolkit, found by CUDA_HOME")
  endforeach()
  return()
endif()

# It has the driver's name, so in a program that links it, shoal finds it and no real driver.
add_library(cuda_stand_in SHARED stand_in.c stand_in_memory.c stand_in_modules.c)
set_target_properties(cuda_stand_in PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
target_include_directories(cuda_stand_in SYSTEM PUBLIC ${SHOAL_CUDA_INCLUDE_DIR})

foreach(name ${names})
  shoal_add_test(cuda_${name} SOURCES ${name}.c LIBRARIES shoal_test_support cuda_stand_in)
endforeach()
target_compile_definitions(test_cuda_discovery PRIVATE NVRTC_PATH="${SHOAL_NVRTC_LIBRARY}")
target_compile_definitions(test_cuda_kernels PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
add_test(NAME cuda_kernels_before_sm_80 COMMAND test_cuda_kernels 75)
set_tests_properties(cuda_calls cuda_kernels cuda_kernels_before_sm_80 cuda_sorts PROPERTIES
  ENVIRONMENT SHOAL_NVRTC=${SHOAL_NVRTC_LIBRARY})
