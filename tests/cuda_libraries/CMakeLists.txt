# These mostly drive compilers, so they stay out of the sanitizers' runs.
if(SHOAL_SANITIZE)
  return()
endif()
shoal_add_pytest(cuda_libraries
  SHOAL_COMMAND=$<TARGET_FILE:shoal_cli>
  SHOAL_NVRTC=${SHOAL_NVRTC_LIBRARY}
  PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli:${PROJECT_SOURCE_DIR}/tests/run
)
# The programs against the real headers. cuda_files looks for nvcc.
if(NOT SHOAL_NVCC)
  shoal_skip_test(cuda_libraries_nvcc "it needs nvcc, on the PATH or in CUDA_HOME")
  return()
endif()
add_test(NAME cuda_libraries_nvcc
  COMMAND ${SHOAL_NVCC} --ptx --std=c++17 -arch=compute_75
          ${CMAKE_CURRENT_SOURCE_DIR}/collectives.cu ${CMAKE_CURRENT_SOURCE_DIR}/streams.cu)
