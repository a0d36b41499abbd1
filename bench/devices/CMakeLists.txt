# The device sorts against their peers. build.sh configures this project. It links the libraries of
# shoal's own build, and has a program for each set of peers that it finds.
cmake_minimum_required(VERSION 3.18)
project(shoal_bench_devices LANGUAGES CXX)

set(SHOAL_BUILD "" CACHE PATH "shoal's build folder")
set(ONEAPI "" CACHE PATH "Where scripts/install-oneapi.sh has installed, or nothing")
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set_property(GLOBAL PROPERTY TARGET_MESSAGES OFF)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion>")
find_package(Threads REQUIRED)

add_library(race STATIC ours.cc race.cc)
target_include_directories(race PUBLIC ../.. ../../include)
target_link_libraries(race PUBLIC ${SHOAL_BUILD}/workload/libshoal_workload.a
  ${SHOAL_BUILD}/src/libshoal.a Threads::Threads ${CMAKE_DL_LIBS})

add_executable(bench_cpu cpu.cc)
target_link_libraries(bench_cpu PRIVATE race)

find_package(OpenCL QUIET)
find_path(BOOST_COMPUTE boost/compute.hpp)
if(OpenCL_FOUND AND BOOST_COMPUTE)
  foreach(program bench_opencl bench_intel)
    add_executable(${program} opencl.cc)
    target_compile_definitions(${program} PRIVATE CL_TARGET_OPENCL_VERSION=120)
    target_include_directories(${program} SYSTEM PRIVATE ${BOOST_COMPUTE})
    target_link_libraries(${program} PRIVATE race OpenCL::OpenCL)
  endforeach()
  set(onedpl ${CMAKE_CURRENT_BINARY_DIR}/libonedpl_peer.so)
  add_custom_command(OUTPUT ${onedpl} DEPENDS onedpl.cc onedpl.h race.h
    COMMAND ${ONEAPI}/bin/icpx -fsycl -O3 -shared -fPIC -I${PROJECT_SOURCE_DIR}/../../include
            -isystem ${ONEAPI}/onedpl/include ${PROJECT_SOURCE_DIR}/onedpl.cc -o ${onedpl})
  target_sources(bench_intel PRIVATE ${onedpl})
  target_compile_definitions(bench_intel PRIVATE HAS_ONEDPL)
  target_link_libraries(bench_intel PRIVATE ${onedpl})
  target_link_options(bench_intel PRIVATE LINKER:--allow-shlib-undefined)
endif()

if(CMAKE_CUDA_COMPILER)
  # Without a GPU to ask, nvcc takes its default architecture.
  set(CMAKE_CUDA_ARCHITECTURES OFF)
  set(CMAKE_CUDA_STANDARD 17)
  enable_language(CUDA)
  add_executable(bench_cuda cub_sort.cu cuda.cc)
  target_compile_options(bench_cuda PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-arch=native>)
  target_link_libraries(bench_cuda PRIVATE race)
endif()
