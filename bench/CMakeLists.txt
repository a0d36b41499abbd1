# The contenders as one module that the Python driver loads. configure.sh sets up this project.
cmake_minimum_required(VERSION 3.18)
project(shoal_bench LANGUAGES C CXX)

set(PEERS "" CACHE PATH "The folder in which configure.sh installed the peers")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_subdirectory(.. shoal EXCLUDE_FROM_ALL)
add_subdirectory(../workload workload EXCLUDE_FROM_ALL)

set(Python3_EXECUTABLE ${PEERS}/venv/bin/python)
find_package(Python3 REQUIRED COMPONENTS Interpreter Development.Module NumPy)
find_package(Threads REQUIRED)

add_library(contenders MODULE
  contenders/bare.cc
  contenders/comparison.cc
  contenders/harness.cc
  contenders/ips4o.cc
  contenders/numpy.cc
  contenders/pdqsort.cc
  contenders/shoal.cc
  contenders/standard.cc
  contenders/vqsort.cc
)
set_target_properties(contenders PROPERTIES PREFIX "" CXX_STANDARD 17 CXX_EXTENSIONS OFF
  CXX_VISIBILITY_PRESET hidden)
target_compile_options(contenders PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion)
set_source_files_properties(contenders/harness.cc PROPERTIES
  COMPILE_DEFINITIONS COMPILER="${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")
# By flag, since CMake's OpenMP target warns about the second libgomp that comes with Highway.
set_source_files_properties(contenders/ips4o.cc PROPERTIES COMPILE_OPTIONS -fopenmp)
target_link_options(contenders PRIVATE -fopenmp)
target_include_directories(contenders SYSTEM PRIVATE ${PEERS}/highway/include)
target_link_libraries(contenders PRIVATE
  shoal_workload shoal_static Python3::NumPy Threads::Threads atomic
  ${PEERS}/highway/lib/libhwy_contrib.so ${PEERS}/highway/lib/libhwy.so
)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_sources(contenders PRIVATE contenders/ipp.cc)
  target_include_directories(contenders SYSTEM PRIVATE ${PEERS}/venv/include)
  target_link_libraries(contenders PRIVATE
    ${PEERS}/venv/lib/libipps.a ${PEERS}/venv/lib/libippvm.a ${PEERS}/venv/lib/libippcore.a
  )
endif()
