if(CMAKE_CROSSCOMPILING)
  shoal_skip_test(cuda_files "it needs a native build")
  return()
endif()
shoal_add_test(cuda_files_interface SOURCES interface.c LIBRARIES shoal_test_support)

# Whole CUDA programs. They mostly drive compilers, so they stay out of the sanitizers' runs.
if(SHOAL_SANITIZE)
  return()
endif()
find_program(SHOAL_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin)
shoal_add_pytest(cuda_files
  SHOAL_COMMAND=$<TARGET_FILE:shoal_cli>
  SHOAL_LIBRARY=$<TARGET_FILE:shoal_shared>
  SHOAL_NVRTC=${SHOAL_NVRTC_LIBRARY}
  CC=${CMAKE_C_COMPILER}
  PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli:${PROJECT_SOURCE_DIR}/tests/run
)
if(NOT SHOAL_NVCC)
  shoal_skip_test(cuda_files_nvcc "it needs nvcc, on the PATH or in CUDA_HOME")
  return()
endif()
# Host and device code both, but only as far as PTX, which saves running the assembler for a GPU.
file(GLOB programs CONFIGURE_DEPENDS *.cu)
add_test(NAME cuda_files_nvcc
  COMMAND ${SHOAL_NVCC} --compile --std=c++17 -gencode arch=compute_75,code=compute_75
          -I ${CMAKE_CURRENT_SOURCE_DIR}/host ${programs})
