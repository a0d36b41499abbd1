# The CPU device and the ring against their peers. run.sh configures this project.
cmake_minimum_required(VERSION 3.18)
project(shoal_bench_kernels LANGUAGES C)

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set_property(GLOBAL PROPERTY TARGET_MESSAGES OFF)
add_subdirectory(../.. shoal EXCLUDE_FROM_ALL)

find_package(OpenCL REQUIRED)
find_package(OpenMP REQUIRED)

add_executable(bench_kernels
  arrays.c devices.c main.c measure.c openmp.c overheads.c rings.c)
shoal_embed(bench_kernels shoal_source kernels.cu)
shoal_embed(bench_kernels pocl_source kernels.cl)
target_compile_definitions(bench_kernels PRIVATE _GNU_SOURCE CL_TARGET_OPENCL_VERSION=120)
target_compile_options(bench_kernels PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion)
# OpenMP's loops get every instruction of this CPU, and the alignment that kernels get.
set_source_files_properties(openmp.c PROPERTIES COMPILE_OPTIONS "-march=native;-falign-loops=32")
target_link_libraries(bench_kernels PRIVATE shoal_static OpenCL::OpenCL OpenMP::OpenMP_C)
